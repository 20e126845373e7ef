#include "core/present/advice/placement.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace kc {
namespace {

std::string describePlacement(Placement placement, const SplitChoice& choice)
{
    if (placement == Placement::Split) {
        return fmt::format("a split with {:.3g}% on the GPU", 100 * choice.gpuShare());
    }
    return placement == Placement::Cpu ? "the CPU alone" : "the GPU alone";
}

} // namespace

std::string describeVerdict(const SplitChoice& choice)
{
    if (!choice.sharing) {
        return "The GPU has no time";
    }
    std::string best = describePlacement(choice.best, choice);
    const std::string second = describePlacement(choice.runnerUp, choice);
    if (choice.tooClose) {
        return fmt::format("Too close to call: {} leads {} by {:.0f}% (predicted, not measured)", best, second,
                           100 * choice.margin);
    }
    best.front() = static_cast<char>(std::toupper(best.front()));
    return fmt::format("{} should be {:.2f}× as fast as {} (predicted, not measured)", best, 1 + choice.margin, second);
}

std::string describeBest(const SplitChoice& choice)
{
    return choice.sharing ? fmt::format("{}{}", nameOf(choice.best), choice.tooClose ? ", too close to call" : "")
                          : choice.reason;
}

std::string describeBreakEven(const GpuSplit& gpu)
{
    if (gpu.sweep.empty()) {
        return gpu.choice.reason;
    }
    const auto from = [&](std::optional<double> n) {
        return n ? "from n = " + formatNumber(*n) : "not even at n = " + formatNumber(gpu.sweep.back().n);
    };
    return fmt::format("Offloading it all pays {}, and a split {}.", from(gpu.offloadPaysFrom),
                       from(gpu.splitPaysFrom));
}

std::string describeLink(const HostLink& link)
{
    return link.toDevice == link.toHost
               ? fmt::format("{:.3g} GB/s, {}", link.toDevice, link.source)
               : fmt::format("{:.3g} GB/s in and {:.3g} out, {}", link.toDevice, link.toHost, link.source);
}

std::string describeRun(const SplitRun& run)
{
    if (run.winner) {
        const bool cpuWon = run.winner == runner::Side::Cpu;
        return fmt::format("Measured: the {} won the race in {}, and the {} stopped {} later. The result is right.",
                           cpuWon ? "CPU" : "GPU", formatTime(run.time), cpuWon ? "GPU" : "CPU",
                           formatTime(run.stopping.value_or(0)));
    }
    return fmt::format(
        "Measured: {} with {} of {} rows on the GPU, {:.2f}× as fast as the better of the CPU alone ({}) and "
        "the GPU alone ({}). The result is right.",
        formatTime(run.time), run.gpuRows, run.rows, run.speedup.value_or(1), formatTime(run.cpuAlone.value_or(0)),
        formatTime(run.gpuAlone.value_or(0)));
}

std::string describe(const CpuProfile& profile)
{
    return "Timed " + counted(profile.points.size(), "size") + " on " + profile.cpu + ".";
}

} // namespace kc
