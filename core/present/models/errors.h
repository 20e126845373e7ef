#pragma once

#include "core/jobs/predict/errors.h"
#include "core/present/figure.h"
#include "core/present/selection.h"

namespace kc {

/// One evaluation run.
struct ErrorsView {
    Summary answer;
    Table overall;
    std::vector<ErrorFocus> lines; ///< of `overall`
    Table modelsByGpu;             ///< in the experiment in focus

    /// These show the line in focus.
    Figure scatter;
    Figure distribution;
    Figure transfers;
    Table byGpu;
    Table byKernel;
    Table byPair;
    Table predictions;
};

ErrorsView errorsView(const EvaluationRun& run, ErrorBreakdown errors, const Selection& selection);
/// For a workspace without a run.
ErrorsView unevaluatedView();

} // namespace kc
