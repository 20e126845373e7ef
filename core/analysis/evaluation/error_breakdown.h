#pragma once

#include "core/domain/evaluation.h"

#include <span>

namespace kc {

/// The share of answered outcomes, in percent, whose signed error is within half a bin of `centre`.
struct ErrorBin {
    double centre = 0;
    double share = 0;
};

constexpr double errorBinWidth = 10;
/// The outermost bins also hold every error beyond them.
constexpr double outermostErrorBin = 100;

/// Empty when nothing was answered.
std::vector<ErrorBin> errorHistogram(std::span<const Outcome> outcomes);

struct TransferScore {
    std::string source;
    std::string target;
    Metrics metrics;
};

/// The outcomes of one model in one experiment, scored by the GPU of their evidence and the GPU predicted.
std::vector<TransferScore> transferScores(std::span<const Outcome> outcomes);

} // namespace kc
