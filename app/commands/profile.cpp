

#include "app/commands/commands.h"
#include "core/jobs/predict/predict.h"
#include "core/present/json/program.h"
#include "core/present/measure/live.h"
#include "core/present/predict/program.h"

#include <chrono>
#include <csignal>
#include <set>

namespace kc {
namespace {

struct ProfileValues {
    ProfileRequest request;
    std::vector<std::string> gpus;
    std::optional<ModelKind> model;
    bool quiet = false;
};

/// Tells on standard error of each kernel as it first runs, and now and then of the costliest. It writes whole lines,
/// because the program is writing there too.
class CaptureTicker {
public:
    void operator()(const Capture& soFar)
    {
        constexpr std::chrono::seconds pause(5);
        for (const CapturedKernel& kernel : soFar.kernels) {
            if (m_told.insert(kernel.mean.kernel.name).second) {
                printMessage("kernelcast: " + describe(kernel));
            }
        }
        if (const auto now = std::chrono::steady_clock::now(); now - m_lastSummary >= pause) {
            m_lastSummary = now;
            printMessage("kernelcast: " + describe(soFar) + "; most in " + describe(soFar.kernels.front()));
        }
    }

private:
    std::set<std::string> m_told;
    std::chrono::steady_clock::time_point m_lastSummary = std::chrono::steady_clock::now();
};

void printCapture(const ProfileResult& result, const Projection& projection, bool counters)
{
    constexpr std::size_t mostKernels = 20;
    const LiveRun run{LiveRun::Stage::Saved, counters, std::make_shared<const Capture>(result.capture)};
    printLine(); // after the program's own output
    print({describe(result), Excerpt{liveKernels(run), mostKernels}, programView(projection).totalsTable,
           describeCaveats(projection)});
}

ProfileRequest profileRequest(const ProfileValues& values, const Invocation& invocation)
{
    ProfileRequest request = values.request;
    if (!invocation.verbatim.empty()) {
        if (request.command.empty() || request.command.front() != invocation.verbatim.front()) {
            throw UsageError("The program and all its arguments go after `--`, as in `kernelcast profile -- ./app`.");
        }
        request.command = invocation.verbatim;
    }
    if (request.mostCounted && (!request.counters || *request.mostCounted == 0)) {
        throw UsageError("--launch-count takes 1 or more, and goes with --counters.");
    }
    request.streams = invocation.json ? Streams::SharedNoOutput : Streams::Shared;
    if (!values.quiet) {
        request.onCapture = CaptureTicker();
    }
    return request;
}

void runProfile(const ProfileValues& values, Invocation& invocation)
{
    const ProfileRequest request = profileRequest(values, invocation);
    Workspace workspace = invocation.openWorkspace();
    resolveGpus(workspace, values.gpus); // a mistyped name must not cost a run

    std::signal(SIGTERM, [](int) { std::raise(SIGINT); }); // a time limit, too, keeps what had arrived
    ProfileResult result;
    try {
        result = profileProgram(workspace, request, invocation.progress);
    } catch (const EmptyCaptureError& error) {
        printMessage(std::string("kernelcast: ") + error.what());
        invocation.status = error.status == Done ? Failed : error.status;
        return;
    }
    const ProgramRequest projected{result.capture.program, values.gpus, values.model.value_or(defaultModel)};
    const Projection projection =
        projectProgram(workspace, projected, result.stopped ? Progress() : invocation.progress);
    if (invocation.json) {
        printJson(toJson(result, projection));
    } else {
        printCapture(result, projection, request.counters);
    }
    invocation.status = result.status;
}

} // namespace

void addProfileCommand(Options& program)
{
    Options command = program.command("profile", "Run a CUDA program, and project its kernels' time onto other GPUs");
    command.example("profile --gpu l4 -- ./app -n 5");
    auto& values = command.values<ProfileValues>();
    command.texts("command", values.request.command, "PROGRAM",
                  "After --, the program and its arguments. Its "
                  "input, output and exit status pass through; with --json its output goes to standard error");
    command.texts("--gpu", values.gpus, "NAME", "A GPU to project onto (default: all)");
    command.choice("--model", values.model, "The model (default: hybrid)");
    command.text("--program", values.request.program, "NAME",
                 "Its name in the workspace (default: its file's, with a number if that is taken)");
    command.flag("--counters", values.request.counters,
                 "Count each launch's work with Nsight Compute, and place it on the roofline. It is far slower, and "
                 "needs the right to read counters");
    command.whole("--launch-count", values.request.mostCounted, "With --counters, count only the first N launches");
    command.flag("--quiet", values.quiet, "Do not list kernels on standard error as they run");
    command.run([&values](Invocation& invocation) { runProfile(values, invocation); });
}

} // namespace kc
