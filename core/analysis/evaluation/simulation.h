#pragma once

#include "core/base/progress.h"
#include "core/domain/trace.h"

namespace kc {

/// Rows of origin `simulated` for each size of each kernel on six GPUs: the physical model's times, with seeded
/// scatter.
std::vector<Measurement> simulateRuns(std::span<const TracedKernel> kernels, const Progress& progress = {});

} // namespace kc
