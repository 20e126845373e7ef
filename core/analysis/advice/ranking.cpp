#include "core/analysis/advice/ranking.h"

#include <algorithm>
#include <limits>

namespace kc {

std::vector<RankedPrediction> rank(std::vector<Prediction> predictions, std::string_view baseline,
                                   const std::map<std::string, double>& pricesPerHour)
{
    // A million launches of t microseconds take t seconds.
    constexpr double secondsPerHour = 3600;
    std::ranges::stable_sort(predictions, {}, [](const Prediction& prediction) {
        return prediction.estimate ? prediction.estimate->time : std::numeric_limits<double>::infinity();
    });

    Microseconds reference = 0;
    for (const Prediction& prediction : predictions) {
        reference = prediction.estimate ? prediction.estimate->time : reference;
        if (prediction.estimate && prediction.subject.gpu == baseline) {
            break;
        }
    }

    std::vector<RankedPrediction> ranking;
    for (Prediction& prediction : predictions) {
        RankedPrediction& ranked = ranking.emplace_back(RankedPrediction{std::move(prediction)});
        if (const std::optional<Estimate>& estimate = ranked.estimate) {
            ranked.speedup = reference / estimate->time;
            if (const auto price = pricesPerHour.find(ranked.subject.gpu); price != pricesPerHour.end()) {
                ranked.costPerMillion = price->second * estimate->time / secondsPerHour;
            }
        }
    }
    return ranking;
}

std::optional<double> speedupOver(const Prediction& baseline, const Prediction& other)
{
    return baseline.estimate && other.estimate ? std::optional(baseline.estimate->time / other.estimate->time)
                                               : std::nullopt;
}

} // namespace kc
