#include "core/models/physical/load.h"

#include "core/domain/trace_counts.h"
#include "core/hardware/occupancy.h"
#include "core/hardware/roofline.h"

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

constexpr Bytes wavefrontBytes = 128;
constexpr int usualBlockThreads = 256;
constexpr double usualL2HitRate = 0.5;

/// Hits fade between these multiples of the L2's size (the L2 sweeps of gpu-benches, https://github.com/RRZE-HPC).
constexpr double residentUpTo = 0.9;
constexpr double evictedFrom = 1.3;

/// The share of its arithmetic peak that the board's power limit can feed. A known clock already shows any throttling.
double powerHeadroom(const Gpu& gpu, const Conditions& conditions)
{
    if (conditions.clock || !gpu.powerWatts) {
        return 1;
    }
    return std::min(1.0, *gpu.powerWatts * gpu.architecture.fp32GflopsPerWatt / gpu.fp32Peak);
}

Bytes dramTraffic(const Work& work, const Observed& observed, double missRate)
{
    if (!work.dramBytes) {
        return work.bytes.value_or(work.workingSet.value_or(0)) * missRate;
    }
    if (missRate < observed.missRate) {
        return *work.dramBytes * missRate / observed.missRate;
    }
    return *work.dramBytes + (missRate - observed.missRate) * work.workingSet.value_or(work.bytes.value_or(0));
}

Bytes l1Traffic(const Work& work)
{
    const Bytes counted = std::max(work.l1Bytes.value_or(0), work.globalSectors.value_or(0) * sectorBytes);
    return work.l1Bytes || work.globalSectors ? counted : work.traffic().value_or(0);
}

Bytes l2Traffic(const Work& work, const Counters& counters)
{
    const Bytes missedL1 = counters.l1HitRate ? l1Traffic(work) * (1 - *counters.l1HitRate) : 0;
    return work.l2Bytes.value_or(std::max(missedL1, work.traffic().value_or(0)));
}

/// L2 does one atomic on a sector each clock; those of a warp on one address are merged, and then done in turn.
Microseconds atomicsTime(const Work& work, const Roofline& roofline, Megahertz clock)
{
    const double atomics = work.atomics.value_or(0);
    return work.pattern == Pattern::Atomic ? atomics / warpSize / clock
                                           : atomics * sectorBytes / perMicrosecond(roofline.l2);
}

} // namespace

double l2MissRate(const Work& work, const Gpu& gpu, CacheState cache)
{
    const std::optional<Bytes> footprint = work.workingSet ? work.workingSet : work.traffic();
    if (cache == CacheState::Cold || !footprint) {
        return 1;
    }
    return std::clamp((*footprint / gpu.l2Size - residentUpTo) / (evictedFrom - residentUpTo), 0.0, 1.0);
}

GridSpread spreadOf(const Launch& launch, const Gpu& gpu, const Conditions& conditions)
{
    // A library picks another kernel on another GPU, so its launch says nothing there.
    const Launch known = conditions.timer == Timer::Framework ? Launch() : launch;
    const BlockDemand block = blockDemand(known).value_or(BlockDemand{usualBlockThreads});
    const double fit = std::max(1, occupancyOf(gpu.architecture, block).blocksPerSm);
    const double warpsPerBlock = std::ceil(block.threads / double{warpSize});
    if (!known.grid) {
        return {1.0 / gpu.sms, 1, 1 / (gpu.sms * fit), 0, fit * warpsPerBlock};
    }
    const double blocks = known.grid->volume();
    const double onBusiest = std::ceil(blocks / gpu.sms);
    // A last, partial wave is shorter than a full one, since its warps queue less: it counts about half way.
    const double waves = std::sqrt(std::max(1.0, onBusiest / fit) * std::ceil(onBusiest / fit));
    return {onBusiest / blocks, waves, waves / blocks, blocks, std::min(onBusiest, fit) * warpsPerBlock};
}

Load loadOf(const Work& work, const GridSpread& spread, const Observed& observed, const Gpu& gpu,
            const Conditions& conditions)
{
    static const Counters uncounted;
    const Counters& counters = observed.counters ? *observed.counters : uncounted;
    const Architecture& architecture = gpu.architecture;
    const Roofline roofline = rooflineOf(gpu, conditions);
    const double headroom = powerHeadroom(gpu, conditions);

    Load load{.spread = spread,
              .missRate = l2MissRate(work, gpu, conditions.cacheOrDefault()),
              .powerBound = headroom < 1,
              .timer = conditions.timerOrDefault(),
              .clock = conditions.clock.value_or(gpu.boostClock)};
    load.missLatency = architecture.l2LatencyCycles / load.clock + architecture.dramLatencyNs / 1e3;
    load.dramBytes = dramTraffic(work, observed, load.missRate);
    load.l2Bytes = l2Traffic(work, counters);

    const double imbalance = load.spread.busiestShare * gpu.sms;
    const Microseconds perDramByte = gpu.bandwidth / perMicrosecond(sustainedBandwidth(gpu) * roofline.dram);
    const Microseconds perL2Byte = 1 / perMicrosecond(roofline.l2);
    const Microseconds perL1Byte = imbalance / perMicrosecond(roofline.l1);
    const Microseconds perFp32 = imbalance / perMicrosecond(roofline.fp32 * headroom);
    const Microseconds perFp64 = imbalance / perMicrosecond(roofline.fp64);
    const Microseconds perWarpInstruction = load.spread.busiestShare / (architecture.schedulers * load.clock);
    const double dramShare = load.missRate * (1 - counters.l2HitRate.value_or(usualL2HitRate));
    const Microseconds latency =
        architecture.l2LatencyCycles / load.clock + dramShare * architecture.dramLatencyNs / 1e3;

    Per<Resource, Microseconds>& times = load.times;
    times[Resource::Dram] = load.dramBytes * perDramByte;
    times[Resource::L2] = load.l2Bytes * perL2Byte;
    times[Resource::LoadStore] = (l1Traffic(work) + work.sharedWavefronts.value_or(0) * wavefrontBytes) * perL1Byte;
    times[Resource::Fp32] = work.flopsFp32.value_or(0) * perFp32;
    times[Resource::Fp64] = work.flopsFp64.value_or(0) * perFp64;
    times[Resource::Fp16] = work.flopsFp16.value_or(0) * imbalance / perMicrosecond(roofline.fp16 * headroom);
    times[Resource::Tensor] = work.flopsTensor.value_or(0) * imbalance / perMicrosecond(roofline.tensor * headroom);
    times[Resource::Issue] =
        observed.warpInstructions.value_or(work.instructions.value_or(0) / warpSize) * perWarpInstruction;
    times[Resource::Atomics] = atomicsTime(work, roofline, load.clock);
    times[Resource::Latency] = load.spread.waves * latency;
    times[Resource::Launch] = load.spread.blocks / load.clock; // one block is dispatched each clock

    load.unitTime = {{load.missRate * perDramByte + (1 - load.missRate) * perL2Byte, perL2Byte, perL1Byte,
                      perWarpInstruction, perFp32, perFp64, load.spread.wavesPerBlock * latency,
                      load.spread.wavesPerBlock / load.clock, 1 / load.clock}};
    return load;
}

} // namespace kc
