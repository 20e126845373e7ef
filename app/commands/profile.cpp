#include "core/jobs/measure/profile/profile.h"

#include "app/capture_output.h"
#include "app/commands/commands.h"
#include "core/jobs/predict/predict.h"

#include <csignal>

namespace kc {
namespace {

struct ProfileValues {
    ProfileRequest request;
    std::vector<std::string> gpus;
    std::optional<ModelKind> model;
    bool quiet = false;
};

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
    showCapture(result, projectProgram(workspace, projected, result.stopped ? Progress() : invocation.progress),
                invocation.json);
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
