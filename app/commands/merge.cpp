#include "app/commands/commands.h"
#include "core/jobs/data/measurements.h"
#include "core/jobs/predict/predict.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kc {
namespace {

struct MergeValues {
    std::string kept;
    std::string other;
};

void runMerge(const MergeValues& values, const Invocation& invocation)
{
    Workspace workspace = invocation.openWorkspace();
    const KernelId kept = resolveKernel(workspace, values.kept);
    const KernelId other = resolveKernel(workspace, values.other);
    mergeKernels(workspace, kept, other, invocation.progress);
    if (invocation.json) {
        printJson({{"kept", kept.path()}, {"other", other.path()}});
    } else {
        printLine(fmt::format("The measurements of {} now belong to {}.", other.path(), kept.path()));
    }
}

} // namespace

void addMergeCommand(Options& program)
{
    Options command = program.command("merge", "Declare two kernels to be the same one");
    command.example("merge demo/copy demo/copy_v2");
    auto& values = command.values<MergeValues>();
    command.text("kept", values.kept, "KERNEL", "The kernel whose name stays");
    command.text("other", values.other, "KERNEL", "The kernel whose measurements take that name");
    command.require("kept");
    command.require("other");
    command.run([&values](Invocation& invocation) { runMerge(values, invocation); });
}

} // namespace kc
