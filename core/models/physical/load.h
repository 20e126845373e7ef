#pragma once

#include "core/domain/gpu.h"
#include "core/domain/prediction.h"

namespace kc {

/// What may lie behind the part of a measured time that the counts do not explain. Each scales in its own way.
enum class Cause {
    Dram,          ///< with memory bandwidth, or with that of L2 where the data stay there
    L2,            ///< with L2 bandwidth
    LoadStore,     ///< with the width of the SMs' path to L1 and shared memory
    Issue,         ///< with SMs × clock
    Fp32,          ///< with FP32 lanes
    Fp64,          ///< with FP64 lanes
    MemoryLatency, ///< with waves × memory latency
    Dependencies,  ///< with waves / clock
    Serial,        ///< with the clock alone, as contended atomics do
};

template <>
struct Names<Cause> {
    static constexpr auto all = std::to_array<std::string_view>(
        {"dram", "l2", "load-store", "issue", "fp32", "fp64", "memory-latency", "dependencies", "serial"});
};

/// How a launch spreads over a GPU.
struct GridSpread {
    double busiestShare = 0; ///< of the blocks, on the SM that gets the most
    double waves = 1;
    double wavesPerBlock = 0;
    double blocks = 0;        ///< zero when unknown
    double residentWarps = 0; ///< on the busiest SM
};

/// What one launch asks of one GPU, at the hardware's nominal rates.
struct Load {
    /// The time that each resource needs alone. `Launch` is the dispatch of blocks, and `Power` stays zero.
    Per<Resource, Microseconds> times{};
    /// The time that a unit of work would take, were each cause the bottleneck.
    Per<Cause> unitTime{};
    GridSpread spread{};
    Bytes dramBytes = 0;
    Bytes l2Bytes = 0;
    double missRate = 1;     ///< the share of a cold cache's DRAM traffic that remains
    bool powerBound = false; ///< the board cannot feed its arithmetic units at their peak
    Timer timer = Timer::Profiler;
    Megahertz clock = 0;
    Microseconds missLatency = 0; ///< of a load that goes to DRAM
};

/// What a profiled run adds to the counts.
struct Observed {
    Counters const* counters = nullptr;
    std::optional<double> warpInstructions{};
    double missRate = 1; ///< that of the run which counted the DRAM traffic
};

/// The share of its traffic that a launch must take from DRAM. A warm working set that fits in L2 takes none.
double l2MissRate(const Work& work, const Gpu& gpu, CacheState cache);

GridSpread spreadOf(const Launch& launch, const Gpu& gpu, const Conditions& conditions);

Load loadOf(const Work& work, const GridSpread& spread, const Observed& observed, const Gpu& gpu,
            const Conditions& conditions);

} // namespace kc
