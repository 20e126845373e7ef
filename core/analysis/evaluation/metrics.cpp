#include "core/analysis/evaluation/metrics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace kc {
namespace {

double medianOf(std::vector<double> values)
{
    if (values.empty()) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Metrics metricsOf(const std::vector<const Outcome*>& outcomes)
{
    Metrics sums;
    std::vector<double> errors;
    std::vector<double> ratios;
    for (const Outcome* outcome : outcomes) {
        if (!outcome->estimate) {
            ++sums.unanswered;
            continue;
        }
        const Estimate& estimate = *outcome->estimate;
        const double error = errors.emplace_back(std::abs(*outcome->signedError()));
        ratios.push_back(estimate.time / outcome->measured);
        sums.mape += error;
        sums.within10 += error <= 10 ? 100 : 0;
        sums.within25 += error <= 25 ? 100 : 0;
        sums.within50 += error <= 50 ? 100 : 0;
        sums.mae += std::abs(estimate.time - outcome->measured);
        sums.rmse += std::pow(estimate.time - outcome->measured, 2);
        sums.coverage += estimate.low <= outcome->measured && outcome->measured <= estimate.high ? 100 : 0;
    }
    const double n = errors.empty() ? std::numeric_limits<double>::quiet_NaN() : static_cast<double>(errors.size());
    return {.n = errors.size(),
            .unanswered = sums.unanswered,
            .mape = sums.mape / n,
            .median = medianOf(errors),
            .medianRatio = medianOf(ratios),
            .within10 = sums.within10 / n,
            .within25 = sums.within25 / n,
            .within50 = sums.within50 / n,
            .mae = sums.mae / n,
            .rmse = std::sqrt(sums.rmse / n),
            .coverage = sums.coverage / n};
}

std::string groupOf(const Outcome& outcome, Grouping grouping)
{
    switch (grouping) {
    case Grouping::Gpu:
        return outcome.gpu;
    case Grouping::Kernel:
        return outcome.kernel.path();
    case Grouping::Pair:
        return outcome.sourceGpu + " → " + outcome.gpu;
    default:
        return {};
    }
}

} // namespace

std::vector<Score> scores(std::span<const Outcome> outcomes, Grouping grouping)
{
    std::vector<Score> lines;
    std::vector<std::vector<const Outcome*>> members;
    std::map<std::tuple<Experiment, std::string, std::string>, std::size_t> lineOf;
    for (const Outcome& outcome : outcomes) {
        const std::string group = groupOf(outcome, grouping);
        const auto [place, isNew] = lineOf.try_emplace({outcome.experiment, outcome.model, group}, lines.size());
        if (isNew) {
            lines.push_back({outcome.experiment, outcome.model, group, {}});
            members.emplace_back();
        }
        members[place->second].push_back(&outcome);
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
        lines[i].metrics = metricsOf(members[i]);
    }
    return lines;
}

} // namespace kc
