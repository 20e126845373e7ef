#pragma once

#include "core/domain/prediction.h"

#include <map>

namespace kc {

struct RankedPrediction : Prediction {
    std::optional<double> speedup{};        ///< over the baseline
    std::optional<double> costPerMillion{}; ///< launches, in the currency of the price
};

/// Fastest first; those without a time come last. The baseline is the GPU of that name, else the slowest.
std::vector<RankedPrediction> rank(std::vector<Prediction> predictions, std::string_view baseline,
                                   const std::map<std::string, double>& pricesPerHour);

/// Unknown unless both have a time.
std::optional<double> speedupOver(const Prediction& baseline, const Prediction& other);

} // namespace kc
