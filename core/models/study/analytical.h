#pragma once

#include "core/domain/gpu.h"
#include "core/domain/launch.h"
#include "core/domain/work.h"

namespace kc {

/// The terms of the model in "Cross-GPU Performance Prediction Using Analytical and Machine Learning Models"
/// (Srivastava, Naha, Gupta and Rao), which the trees also take as features.

/// The study's occupancy: it ignores allocation granularity, and any limit that allows no block. 1 without a launch.
double textbookOccupancy(const Launch& launch, const Architecture& architecture);

/// The calibrated FP32 rate, else the peak.
GigaPerSecond sustainedCompute(const Gpu& gpu);

/// The rate that the roofline allows: in GFLOP/s, or in GB/s when there are no FLOPs. The traffic must be known.
GigaPerSecond roofOf(const Work& work, const Gpu& gpu);

} // namespace kc
