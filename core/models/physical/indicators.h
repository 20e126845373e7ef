#pragma once

#include "core/models/evidence/question.h"
#include "core/models/physical/load.h"

namespace kc {

/// What a run shows of its bottleneck, each from 0 to 1. The stalls are shares of a warp's time; without counters, 0.
enum class Indicator {
    Always,
    DramBusy,
    L2Busy,
    LoadStoreBusy,
    IssueBusy,
    Fp32Busy,
    Fp64Busy,
    LatencyBusy,
    MemoryStall,
    ShortStall,
    BarrierStall,
    QueueStall,
    TexStall,
    MathStall,
    Running,
    FewWarps,
    NoFp64,
    OperandReuse,
    SharedMemory,
    Atomics,
    Library,
    Uncounted,
};

template <>
struct Names<Indicator> {
    static constexpr auto all = std::to_array<std::string_view>(
        {"always",        "dram-busy",    "l2-busy",      "load-store-busy", "issue-busy",    "fp32-busy",
         "fp64-busy",     "latency-busy", "memory-stall", "short-stall",     "barrier-stall", "queue-stall",
         "tex-stall",     "math-stall",   "running",      "few-warps",       "no-fp64",       "reuse",
         "shared-memory", "atomics",      "library",      "uncounted"});
};

/// `kernelTime` is the run's time without the timer's overhead.
Per<Indicator> indicatorsOf(const Run& run, const Load& load, Microseconds kernelTime);

/// A indicator speaks for a cause: it adds `prior` × the indicator to the cause's log odds, until fitting adjusts it.
struct IndicatorWeight {
    Cause cause;
    Indicator indicator;
    double prior;
};

/// Whole numbers from reasoning alone: 3 for a busy unit, 2 for a stall that Nsight Compute's guide ties to the unit.
[[maybe_unused]] constexpr auto indicatorWeights = std::to_array<IndicatorWeight>({
    {Cause::Dram, Indicator::Always, -1},
    {Cause::Dram, Indicator::DramBusy, 4},
    {Cause::Dram, Indicator::MemoryStall, 2},
    {Cause::Dram, Indicator::QueueStall, 2},
    {Cause::Dram, Indicator::FewWarps, -2},
    {Cause::Dram, Indicator::Uncounted, 3},
    {Cause::L2, Indicator::Always, -1},
    {Cause::L2, Indicator::L2Busy, 3},
    {Cause::L2, Indicator::MemoryStall, 1},
    {Cause::L2, Indicator::QueueStall, 2},
    {Cause::L2, Indicator::FewWarps, -2},
    {Cause::LoadStore, Indicator::Always, 0},
    {Cause::LoadStore, Indicator::LoadStoreBusy, 3},
    {Cause::LoadStore, Indicator::ShortStall, 2},
    {Cause::LoadStore, Indicator::BarrierStall, 1},
    {Cause::LoadStore, Indicator::QueueStall, 2},
    {Cause::LoadStore, Indicator::OperandReuse, 3},
    {Cause::LoadStore, Indicator::SharedMemory, 1},
    {Cause::Issue, Indicator::Always, 1},
    {Cause::Issue, Indicator::IssueBusy, 3},
    {Cause::Issue, Indicator::Running, 1},
    {Cause::Issue, Indicator::MathStall, 2},
    {Cause::Issue, Indicator::SharedMemory, 0},
    {Cause::Fp32, Indicator::Always, 0},
    {Cause::Fp32, Indicator::Fp32Busy, 3},
    {Cause::Fp32, Indicator::MathStall, 2},
    {Cause::Fp32, Indicator::Library, 2},
    {Cause::Fp64, Indicator::Always, -1},
    {Cause::Fp64, Indicator::Fp64Busy, 3},
    {Cause::Fp64, Indicator::TexStall, 4}, // graphics chips reach their few FP64 lanes through the texture queue
    {Cause::Fp64, Indicator::NoFp64, -4},
    {Cause::MemoryLatency, Indicator::Always, -1},
    {Cause::MemoryLatency, Indicator::LatencyBusy, 3},
    {Cause::MemoryLatency, Indicator::MemoryStall, 2},
    {Cause::MemoryLatency, Indicator::FewWarps, 2},
    {Cause::MemoryLatency, Indicator::DramBusy, 0},
    {Cause::Dependencies, Indicator::Always, -1},
    {Cause::Dependencies, Indicator::Running, 2},
    {Cause::Dependencies, Indicator::BarrierStall, 2},
    {Cause::Dependencies, Indicator::FewWarps, 3},
    {Cause::Serial, Indicator::Always, -1},
    {Cause::Serial, Indicator::MemoryStall, 2},
    {Cause::Serial, Indicator::QueueStall, 2},
    {Cause::Serial, Indicator::Atomics, 4},
    {Cause::Serial, Indicator::DramBusy, -2},
});

} // namespace kc
