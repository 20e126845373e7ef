#include "widgets/views/live_view.h"

#include "core/analysis/timeline/capture.h"
#include "core/jobs/predict/program.h"
#include "widgets/views/roofline_view.h"

#include <fmt/core.h>

namespace kc::ui {
namespace {

std::string awaitedKernels(const LiveRun& run)
{
    if (run.stage != LiveRun::Stage::Running) {
        return "Give a command, and press Run. It needs an NVIDIA GPU in this machine.";
    }
    return run.counters ? "Nsight Compute replays each launch many times. The kernels show when the program ends, or "
                          "when you stop it."
                        : "Its kernels show here as they run.";
}

std::string endingOf(const LiveRun& run)
{
    if (run.stage == LiveRun::Stage::Running) {
        return "is running";
    }
    if (run.stage == LiveRun::Stage::Unsaved) {
        return "was not saved";
    }
    return run.stopped       ? "was stopped"
           : run.status == 0 ? "has ended"
                             : fmt::format("ended with status {}", run.status);
}

} // namespace

Answer liveAnswer(const LiveRun& run)
{
    if (!run.capture) {
        return {run.stage == LiveRun::Stage::None      ? "Watch a CUDA program's kernels as they run"
                : run.stage == LiveRun::Stage::Running ? "The program is running"
                                                       : "No launch was recorded",
                awaitedKernels(run)};
    }
    const Capture& capture = *run.capture;
    return {fmt::format("{} {}: {} took {} on {}", capture.program, endingOf(run),
                        countOfThings(static_cast<std::size_t>(capture.launches), "launch"), formatTime(capture.time),
                        capture.gpus.size() == 1 ? shortGpuName(capture.gpus.front())
                                                 : fmt::format("{} kinds of GPU", capture.gpus.size()))};
}

Table liveKernels(const LiveRun& run, const Selection& selection)
{
    const char* const title = "Kernels by share of time";
    if (!run.capture) {
        return {title, awaitedKernels(run)};
    }
    const auto shape = [](std::optional<Dim3> Launch::* field) {
        return [field](const CapturedKernel& row) {
            return row.mean.launch.*field ? formatDim3(*(row.mean.launch.*field)) : Value();
        };
    };
    TableOf<CapturedKernel> table(title, {run.capture, &run.capture->kernels});
    table.add("Kernel", Unit::Text, [](const CapturedKernel& row) { return kernelLabel(row.mean.kernel); });
    table.add("Share", Unit::Percent, [](const CapturedKernel& row) { return 100 * row.share; }, 100);
    table.add("Launches", Unit::Count, [](const CapturedKernel& row) { return row.mean.launches; });
    table.add("Each", Unit::Time, [](const CapturedKernel& row) { return row.mean.time; });
    table.add("Total", Unit::Time, &CapturedKernel::total);
    table.add("Grid", Unit::Text, shape(&Launch::grid));
    table.add("Block", Unit::Text, shape(&Launch::block));
    table.add("Registers", Unit::Count, [](const CapturedKernel& row) { return row.mean.launch.registers; });
    table.add("Shared", Unit::Bytes, [](const CapturedKernel& row) { return row.mean.launch.smemBytes; });
    if (run.counters) {
        const auto share = [](const CapturedKernel& row) {
            return row.throughput.roofShare ? 100 * *row.throughput.roofShare : Value();
        };
        table.add("Of its roof", Unit::Percent, share, 100);
    }
    if (run.capture->gpus.size() > 1) {
        table.add("GPU", Unit::Text, [](const CapturedKernel& row) { return shortGpuName(row.mean.gpu); });
        table.ink = table.byRow([selection](const CapturedKernel& row) { return selection.inkOf(row.mean.gpu); });
    }
    table.add("Full name", Unit::Text, [](const CapturedKernel& row) { return row.mean.kernel.name; });
    table.target = table.byRow(
        [](const CapturedKernel& row) { return Target{.kernel = row.mean.kernel, .params = row.mean.params}; });
    return table;
}

LiveProjection liveProjection(const LiveRun& run, const Scene& scene, Job& job)
{
    const Selection& selection = scene.selection;
    ProgramView view = noProgramView(selection);
    const Figure roofline = capturedRoofline(run.capture ? *run.capture : Capture(), scene);
    if (!run.capture || !run.capture->gpusKnown || selection.gpus.empty()) {
        if (!selection.gpus.empty()) {
            view.totals.whenEmpty = view.totalsTable.whenEmpty =
                run.capture ? "This GPU is not in the catalogue yet. It is added when the program ends."
                            : "The program's time on the ticked GPUs shows here.";
        }
        return {"", std::move(view.totals), std::move(view.totalsTable), roofline};
    }

    const ProgramRequest request{run.capture->program, selection.gpus, selection.model};
    const Projection projection = run.stage == LiveRun::Stage::Saved
                                      ? projectProgram(job.workspace(), request, job.progress())
                                      : projectRows(job.workspace(), run.capture->rows(), request, job.progress());
    view = programView(projection, selection);
    std::string summary = view.answer.headline + (run.stage == LiveRun::Stage::Running ? " so far." : ".") +
                          " Copies, gaps and overlap between kernels are not modelled.";
    for (const std::string& warning : projection.warnings) {
        summary += " " + warning;
    }
    return {summary, std::move(view.totals), std::move(view.totalsTable), roofline};
}

} // namespace kc::ui
