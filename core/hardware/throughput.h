#pragma once

#include "core/hardware/roofline.h"

namespace kc {

/// Where one launch sits under a roofline. Each figure is unknown when the work that it needs is unknown or nil.
struct Throughput {
    std::optional<double> intensity{}; ///< FLOPs a byte
    std::optional<GigaPerSecond> flops{};
    std::optional<GigaPerSecond> bandwidth{};
    /// Of the nearer roof: DRAM, or the busiest arithmetic unit. Traffic served by a cache can take it above 1.
    std::optional<double> roofShare{};
};

Throughput throughputOf(const Work& work, Microseconds time, const Roofline& roofline);

/// Each calibrated figure as a share of the datasheet's, where the datasheet has one.
Calibration sharesOfPeak(const Calibration& rates, const Gpu& gpu);

} // namespace kc
