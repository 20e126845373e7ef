#include "core/analysis/advice/split.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

/// Assumed where no calibration gives it: a small copy takes about as long as a launch and its wait.
constexpr Microseconds usualCopyLatency = 10;

Microseconds transferTime(const Offload& offload, const HostLink& link, double rows)
{
    return offload.copies * link.latency +
           (offload.sentAlways + rows * offload.sentPerRow) / perMicrosecond(link.toDevice) +
           rows * offload.returnedPerRow / perMicrosecond(link.toHost);
}

} // namespace

Microseconds CpuProfile::timeFor(double flops) const
{
    const auto above = std::ranges::lower_bound(points, flops, {}, &Point::flops);
    if (above == points.begin() || above == points.end()) {
        const Point& nearest = above == points.end() ? points.back() : points.front();
        return nearest.time * flops / nearest.flops;
    }
    const Point& below = *(above - 1);
    const double share = std::log(flops / below.flops) / std::log(above->flops / below.flops);
    return below.time * std::pow(above->time / below.time, share);
}

HostLink linkOf(const Gpu& gpu)
{
    if (const auto& known = gpu.calibration; known && known->toDevice > 0 && known->toHost > 0) {
        return {*known->toDevice, *known->toHost, known->copyLatency.value_or(usualCopyLatency),
                "measured from pinned memory", true};
    }
    // 16 lanes of 8 GT/s, with 128 bits in every 130. Ampere and Ada double that, and Hopper and Blackwell again.
    constexpr GigaPerSecond thirdGeneration = 16.0 * 128 / 130;
    const int capability = gpu.architecture.capability;
    const int doublings = (capability >= 80 ? 1 : 0) + (capability >= 90 ? 1 : 0);
    const GigaPerSecond rate = std::scalbn(thirdGeneration, doublings);
    return {rate, rate, usualCopyLatency,
            fmt::format("the datasheet rate of PCIe {}.0 x16, not measured", 3 + doublings)};
}

Sharing shareBest(const Offload& offload, const CpuProfile& cpu, const HostLink& link)
{
    const auto onCpu = [&](double gpuRows) { return cpu.timeFor(offload.flops * (1 - gpuRows / offload.rows)); };
    const auto onGpu = [&](double rows) {
        const Microseconds kernel = std::lerp(offload.launchOverhead, offload.kernelTime, rows / offload.rows);
        return rows == 0 ? 0 : transferTime(offload, link, rows) + kernel;
    };
    Sharing best{onCpu(0), onGpu(offload.rows), transferTime(offload, link, offload.rows), 0, onCpu(0)};
    // A profile need not rise everywhere, so the shares are tried in turn and not bisected.
    constexpr int shares = 1000;
    for (int share = 1; share <= shares; ++share) {
        const double granules = std::ceil(offload.rows * share / shares / offload.granule);
        const double rows = std::min(offload.rows, granules * offload.granule);
        if (const Microseconds time = std::max(onCpu(rows), onGpu(rows)); time < best.split) {
            best.gpuRows = rows;
            best.split = time;
        }
    }
    return best;
}

std::optional<double> breakEven(double least, double most, const std::function<bool(double)>& pays)
{
    constexpr double step = 1.25;
    if (!pays(most)) {
        return std::nullopt;
    }
    double paying = most;
    double losing = most;
    do {
        paying = losing;
        losing = std::max(least, std::floor(paying / step));
    } while (paying > least && pays(losing));
    while (paying - losing > 1) {
        const double middle = std::floor((paying + losing) / 2);
        (pays(middle) ? paying : losing) = middle;
    }
    return paying;
}

std::optional<double> speedupOverBetterSide(Microseconds split, std::optional<Microseconds> cpuAlone,
                                            std::optional<Microseconds> gpuAlone)
{
    return cpuAlone && gpuAlone ? std::optional(std::min(*cpuAlone, *gpuAlone) / split) : std::nullopt;
}

} // namespace kc
