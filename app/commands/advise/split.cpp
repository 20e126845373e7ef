

#include "core/present/advice/split.h"

#include "app/commands/advise/advise.h"
#include "core/base/text.h"
#include "core/present/advice/placement.h"
#include "core/present/json/advice.h"

#include <nlohmann/json.hpp>

namespace kc {
namespace {

struct SplitValues {
    SplitRequest request;
    std::vector<std::string> params;
    std::optional<ModelKind> model;
    bool reprofile = false;
    std::optional<TrialKind> trial;
    std::optional<double> gpuShare;
    std::optional<double> headStart;
};

void runSplitAdvice(SplitValues values, const Invocation& invocation)
{
    SplitRequest& request = values.request;
    request.params = join(values.params, " ");
    request.model = values.model.value_or(defaultModel);
    if ((values.gpuShare && values.trial != TrialKind::Split) ||
        (values.headStart && values.trial != TrialKind::Race)) {
        throw UsageError("--gpu-share goes with --run split, and --head-start with --run race.");
    }
    Workspace workspace = invocation.openWorkspace();
    if (values.reprofile) {
        renewCpuProfile(request.kernel, invocation.progress.part("Profiling the CPU", 0, 1));
    }
    const SplitAdvice advice =
        values.trial ? adviseAndRun(workspace, request, {*values.trial, values.gpuShare, values.headStart.value_or(0)},
                                    invocation.progress)
                     : adviseSplit(workspace, request, invocation.progress);
    if (invocation.json) {
        printJson(toJson(advice));
    } else {
        const AdviceView view = splitView(advice);
        const bool close = advice.gpus.front().choice.worthARace;
        print({view.answer, view.tables.at(0),
               close ? "The CPU and the GPU alone are too close to call; --run race settles it." : "",
               advice.run ? describeRun(*advice.run) : ""});
    }
    printMessages(advice.notes);
}

} // namespace

void addSplitAdvice(Options& advise)
{
    Options command = advise.command("split", "Whether to run a kernel on this CPU, on a GPU or on both");
    command.example("advise split --kernel matmul --param n=1024 --gpu l4");
    auto& values = command.values<SplitValues>();
    SplitRequest& request = values.request;
    command.text("--kernel", request.kernel, "NAME", "One of " + join(divisibleKernels()));
    command.texts("--param", values.params, "n=N", "The length, or the side of the square (default: the largest)");
    command.texts("--gpu", request.gpus, "NAME", "A GPU to share with (default: each); the first is explained");
    command.choice("--model", values.model, "The model (default: hybrid)");
    command.number("--link", request.linkRate,
                   "GB/s between host and GPU (default: as calibrated, or the datasheet's)");
    command.flag("--reprofile", values.reprofile, "Time the CPU again; the first use on a machine does so anyway");
    command.choice("--run", values.trial, "Also run it on this machine's GPU, and verify the result");
    command.number("--gpu-share", values.gpuShare,
                   "Of the rows in that split, from 0 to 1 (default: the predicted best)");
    command.number("--head-start", values.headStart, "Seconds for which the CPU waits in that race (default: 0)");
    command.require("--kernel");
    command.run([&values](Invocation& invocation) { runSplitAdvice(values, invocation); });
}

} // namespace kc
