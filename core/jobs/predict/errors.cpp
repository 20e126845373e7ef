#include "core/jobs/predict/errors.h"

#include "core/analysis/evaluation/metrics.h"
#include "core/store/evaluations.h"

#include <algorithm>

namespace kc {

std::vector<Outcome> readOutcomes(Workspace& workspace, const EvaluationRun& run, const Progress& progress)
{
    return loadOutcomes(workspace, run.id, progress);
}

std::vector<Score> scoreOutcomes(std::span<const Outcome> outcomes, Grouping grouping)
{
    return scores(outcomes, grouping);
}

ErrorBreakdown breakDownErrors(std::span<const Outcome> outcomes, const ErrorFocus& focus)
{
    ErrorBreakdown errors{scores(outcomes)};
    if (errors.overall.empty()) {
        return errors;
    }
    const auto found = std::ranges::find_if(errors.overall, [&](const Score& line) {
        return line.experiment == focus.experiment && line.model == focus.model;
    });
    errors.focus = found == errors.overall.end() ? 0 : found - errors.overall.begin();
    const Score& line = errors.overall[*errors.focus];

    errors.modelsByGpu = scores(outcomes, Grouping::Gpu);
    std::erase_if(errors.modelsByGpu, [&](const Score& score) { return score.experiment != line.experiment; });
    std::ranges::copy_if(outcomes, std::back_inserter(errors.outcomes), [&](const Outcome& outcome) {
        return outcome.experiment == line.experiment && outcome.model == line.model;
    });
    for (const Grouping grouping : {Grouping::Gpu, Grouping::Kernel, Grouping::Pair}) {
        errors.grouped[grouping] = scores(errors.outcomes, grouping);
    }
    errors.histogram = errorHistogram(errors.outcomes);
    errors.transfers = transferScores(errors.outcomes);
    return errors;
}

} // namespace kc
