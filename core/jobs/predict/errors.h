#pragma once

#include "core/analysis/evaluation/error_breakdown.h"
#include "core/base/progress.h"
#include "core/domain/model_kind.h"
#include "core/store/workspace.h"

namespace kc {

/// The line of the error table to look into. If the run lacks it, its first line stands in.
struct ErrorFocus {
    Experiment experiment = Experiment::NewGpu;
    std::string model{nameOf(defaultModel)};
};

/// The errors of one evaluation run.
struct ErrorBreakdown {
    std::vector<Score> overall{};
    std::optional<std::size_t> focus{}; ///< a line of `overall`, unless that is empty
    std::vector<Score> modelsByGpu{};   ///< in the experiment in focus

    /// These are of the line in focus.
    std::vector<Outcome> outcomes{};
    Per<Grouping, std::vector<Score>> grouped{};
    std::vector<ErrorBin> histogram{};
    std::vector<TransferScore> transfers{};
};

/// Every prediction that a run stored.
std::vector<Outcome> readOutcomes(Workspace& workspace, const EvaluationRun& run, const Progress& progress = {});
/// One line for each experiment, model and group.
std::vector<Score> scoreOutcomes(std::span<const Outcome> outcomes, Grouping grouping = Grouping::Overall);
ErrorBreakdown breakDownErrors(std::span<const Outcome> outcomes, const ErrorFocus& focus);

} // namespace kc
