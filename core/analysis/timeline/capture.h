#pragma once

#include "core/domain/measurement.h"
#include "core/hardware/catalogue.h"
#include "core/hardware/throughput.h"

namespace kc {

/// The launches of one kernel with one shape on one kind of GPU.
struct CapturedKernel {
    Measurement mean; ///< the time and the work of one launch, and their number
    Microseconds total = 0;
    double share = 0; ///< of the capture's time
    Throughput throughput{};
};

/// What a program has launched so far, or in all.
struct Capture {
    std::string program{};
    std::vector<CapturedKernel> kernels{}; ///< the costliest first
    std::vector<std::string> gpus{};       ///< the busiest first
    double launches = 0;
    Microseconds time = 0;
    /// Whether the catalogue has all its GPUs, which a projection needs. Saving a capture adds those that it lacks.
    bool gpusKnown = true;
    std::optional<std::size_t> processes{}; ///< that started CUDA
    std::size_t dropped = 0;                ///< launches that CUPTI could not record

    /// A summary row for each of `kernels`.
    std::vector<Measurement> rows() const;
};

/// Each row is a launch, or a summary of several.
Capture captureOf(const std::string& program, std::vector<Measurement> rows, const Catalogue& catalogue);

} // namespace kc
