#include "core/analysis/evaluation/error_breakdown.h"

#include "core/analysis/evaluation/metrics.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace kc {

std::vector<ErrorBin> errorHistogram(std::span<const Outcome> outcomes)
{
    constexpr auto binsEachSide = static_cast<std::size_t>(outermostErrorBin / errorBinWidth);
    std::array<double, 2 * binsEachSide + 1> counts{};
    double answered = 0;
    for (const Outcome& outcome : outcomes) {
        if (const std::optional<double> error = outcome.signedError()) {
            const double fromFirst = std::min(*error, outermostErrorBin) + outermostErrorBin;
            ++counts.at(static_cast<std::size_t>(std::lround(fromFirst / errorBinWidth)));
            ++answered;
        }
    }
    std::vector<ErrorBin> bins;
    for (std::size_t i = 0; answered > 0 && i < counts.size(); ++i) {
        bins.push_back({static_cast<double>(i) * errorBinWidth - outermostErrorBin, 100 * counts.at(i) / answered});
    }
    return bins;
}

std::vector<TransferScore> transferScores(std::span<const Outcome> outcomes)
{
    std::map<std::pair<std::string, std::string>, std::vector<Outcome>> byPair;
    for (const Outcome& outcome : outcomes) {
        if (!outcome.sourceGpu.empty()) {
            byPair[{outcome.sourceGpu, outcome.gpu}].push_back(outcome);
        }
    }
    std::vector<TransferScore> result;
    result.reserve(byPair.size());
    for (const auto& [pair, members] : byPair) {
        result.push_back({pair.first, pair.second, scores(members).front().metrics});
    }
    return result;
}

} // namespace kc
