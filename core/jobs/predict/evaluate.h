#pragma once

#include "core/domain/evaluation.h"
#include "core/domain/model_kind.h"
#include "core/store/measurements.h"

namespace kc {

struct EvaluateRequest {
    std::vector<Experiment> experiments{}; ///< all when empty
    std::vector<ModelKind> models{};       ///< all when empty; the baselines are always scored
    MeasurementFilter rows{};              ///< excluded rows are left out whatever it says
    /// The study's own protocol, on its unaudited rows.
    bool replicate = false;
    std::uint32_t seed = 1;
};

struct Evaluation {
    EvaluationRun run;
    std::vector<Outcome> outcomes;
};

/// Runs the experiments and stores every prediction. `scoreOutcomes` turns them into error tables.
Evaluation evaluate(Workspace& workspace, const EvaluateRequest& request, const Progress& progress = {});

} // namespace kc
