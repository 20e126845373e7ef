#pragma once

#include "core/analysis/advice/split.h"
#include "core/domain/prediction.h"

namespace kc {

enum class Placement { Cpu, Gpu, Split };

template <>
struct Names<Placement> {
    static constexpr auto all = std::to_array<std::string_view>({"cpu", "gpu", "split"});
};

/// Every time here is predicted.
struct SplitChoice {
    double n = 0;
    double rows = 0;
    std::optional<Sharing> sharing{};
    std::string reason{}; ///< why there is no `sharing`

    Placement best = Placement::Cpu;
    Placement runnerUp = Placement::Gpu;
    double margin = 0; ///< how much longer the runner-up takes, as a share of the best time
    bool tooClose = false;
    bool worthARace = false; ///< the two sides alone are too close to call

    double gpuShare() const { return sharing ? sharing->gpuRows / rows : 0; }
};

struct GpuSplit {
    std::string gpu;
    HostLink link{};
    SplitChoice choice{};
    std::vector<SplitChoice> sweep{}; ///< by ascending size
    /// The least n from which the GPU alone, with its transfers, beats the CPU; and from which giving it any rows does.
    std::optional<double> offloadPaysFrom{};
    std::optional<double> splitPaysFrom{};
    Microseconds timeAtBreakEven = 0; ///< at `offloadPaysFrom`
};

/// A kernel at one size: what it moves and computes, and its predicted time on the GPU.
struct SplitCase {
    Offload offload; ///< without the kernel's times
    Prediction onGpu;
};

/// The size that is asked about, and the range in which to look for a break-even.
struct SplitSizes {
    double asked = 0;
    double least = 0;
    double most = 0;
};

GpuSplit splitOn(const std::string& gpu, const HostLink& link, const CpuProfile& cpu, const SplitSizes& sizes,
                 const std::function<SplitCase(double n)>& caseAt);

} // namespace kc
