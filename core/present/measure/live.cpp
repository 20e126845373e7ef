#include "core/present/measure/live.h"

#include "core/base/text.h"
#include "core/domain/kernel_names.h"

#include <fmt/core.h>

namespace kc {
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

Summary liveAnswer(const LiveRun& run)
{
    if (!run.capture) {
        return {run.stage == LiveRun::Stage::None      ? "Watch a CUDA program's kernels as they run"
                : run.stage == LiveRun::Stage::Running ? "The program is running"
                                                       : "No launch was recorded",
                awaitedKernels(run)};
    }
    return {fmt::format("{} {}: {}", run.capture->program, endingOf(run), describe(*run.capture))};
}

Table liveKernels(const LiveRun& run, const Selection& selection)
{
    const char* const title = "Kernels by share of time";
    if (!run.capture) {
        return {title, awaitedKernels(run)};
    }
    TableOf<CapturedKernel> table(title, {run.capture, &run.capture->kernels});
    table.add("Kernel", Unit::Text, [](const CapturedKernel& row) { return shortKernelName(row.mean.kernel.name); });
    table.add("Share", Unit::Percent, [](const CapturedKernel& row) { return 100 * row.share; }, 100);
    table.add("Launches", Unit::Count, [](const CapturedKernel& row) { return row.mean.launches; });
    table.add("Each", Unit::Time, [](const CapturedKernel& row) { return row.mean.time; });
    table.add("Total", Unit::Time, &CapturedKernel::total);
    table.add("Grid", Unit::Text, [](const CapturedKernel& row) { return shapeOf(row.mean.launch.grid); });
    table.add("Block", Unit::Text, [](const CapturedKernel& row) { return shapeOf(row.mean.launch.block); });
    table.addFor(Room::Window, "Registers", Unit::Count,
                 [](const CapturedKernel& row) { return row.mean.launch.registers; });
    table.addFor(Room::Window, "Shared", Unit::Memory,
                 [](const CapturedKernel& row) { return row.mean.launch.smemBytes; });
    if (run.counters) {
        table.add(
            "Of its roof", Unit::Percent, [](const CapturedKernel& row) { return percentOf(row.throughput.roofShare); },
            100);
        table.add("FLOP/byte", Unit::Number, [](const CapturedKernel& row) { return row.throughput.intensity; });
        table.add("GFLOP/s", Unit::Number, [](const CapturedKernel& row) { return row.throughput.flops; });
        table.add("GB/s", Unit::Number, [](const CapturedKernel& row) { return row.throughput.bandwidth; });
    }
    if (run.capture->gpus.size() > 1) {
        table.add("GPU", Unit::Text, [](const CapturedKernel& row) { return shortGpuName(row.mean.gpu); });
        table.ink = table.byRow([selection](const CapturedKernel& row) { return selection.inkOf(row.mean.gpu); });
    }
    table.addFor(Room::Window, "Full name", Unit::Text, [](const CapturedKernel& row) { return row.mean.kernel.name; });
    table.target = table.byRow(
        [](const CapturedKernel& row) { return Target{.kernel = row.mean.kernel, .params = row.mean.params}; });
    return table;
}

std::string describe(const Capture& capture)
{
    std::vector<std::string> gpus;
    std::ranges::transform(capture.gpus, std::back_inserter(gpus), shortGpuName);
    return fmt::format("{} took {} on {}", countOfThings(capture.launches, "launch"), formatTime(capture.time),
                       join(gpus, " and "));
}

std::string describe(const CapturedKernel& kernel)
{
    const Measurement& mean = kernel.mean;
    return fmt::format("{}<<<{}, {}>>> {} × {}, {}", shortKernelName(mean.kernel.name),
                       display(shapeOf(mean.launch.grid), Unit::Text), display(shapeOf(mean.launch.block), Unit::Text),
                       display(mean.launches, Unit::Count), formatTime(mean.time),
                       display(percentOf(kernel.share), Unit::Percent));
}

std::string describe(const ProfileResult& result)
{
    return fmt::format("Saved as {}: {}{}.", result.capture.program, describe(result.capture),
                       result.stopped       ? ", until it was stopped"
                       : result.status != 0 ? fmt::format("; it ended with status {}", result.status)
                                            : "");
}

} // namespace kc
