#include "core/models/demand/critical_path.h"

#include "core/hardware/occupancy.h"

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

constexpr int usualBlockThreads = 256;
constexpr double usualL2HitRate = 0.5;

/// Hits fade between these multiples of the L2's size (the L2 sweeps of gpu-benches, https://github.com/RRZE-HPC).
constexpr double residentUpTo = 0.9;
constexpr double evictedFrom = 1.3;

} // namespace

GridSpread spreadOf(const Launch& launch, const Gpu& gpu, const Conditions& conditions)
{
    // A library picks another kernel on another GPU, so its launch says nothing there.
    const Launch known = conditions.timer == Timer::Framework ? Launch() : launch;
    const BlockDemand block = blockDemand(known).value_or(BlockDemand{usualBlockThreads});
    const double fit = std::max(1, occupancyOf(gpu.architecture, block).blocksPerSm);
    const double warpsPerBlock = std::ceil(block.threads / double{warpSize});
    if (!known.grid) {
        return {1.0 / gpu.sms, 1, 1 / (gpu.sms * fit), 0, fit * warpsPerBlock, fit};
    }
    const double blocks = known.grid->volume();
    const double onBusiest = std::ceil(blocks / gpu.sms);
    // A last, partial wave is shorter than a full one, since its warps queue less: it counts about half way.
    const double waves = std::sqrt(std::max(1.0, onBusiest / fit) * std::ceil(onBusiest / fit));
    return {onBusiest / blocks, waves, waves / blocks, blocks, std::min(onBusiest, fit) * warpsPerBlock, fit};
}

double l2MissRate(const Work& work, const Gpu& gpu, CacheState cache)
{
    const std::optional<Bytes> footprint = work.workingSet ? work.workingSet : work.traffic();
    if (cache == CacheState::Cold || !footprint) {
        return 1;
    }
    return std::clamp((*footprint / gpu.l2Size - residentUpTo) / (evictedFrom - residentUpTo), 0.0, 1.0);
}

void setCriticalPath(Demand& demand, const GridSpread& spread, double missRate, std::optional<double> l2HitRate)
{
    demand.spread = spread;
    demand.missRate = missRate;
    demand.dramShare = missRate * (1 - l2HitRate.value_or(usualL2HitRate));
}

} // namespace kc
