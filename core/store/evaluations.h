#pragma once

#include "core/base/progress.h"
#include "core/domain/evaluation.h"
#include "core/store/workspace.h"

#include <span>

namespace kc {

/// Stores the run with every outcome, and gives it back with its id and date.
EvaluationRun saveEvaluation(Workspace& workspace, EvaluationRun run, std::span<const Outcome> outcomes,
                             const Progress& progress = {});
/// Oldest first.
std::vector<EvaluationRun> listEvaluations(Workspace& workspace);
/// In the order stored.
std::vector<Outcome> loadOutcomes(Workspace& workspace, std::int64_t run, const Progress& progress = {});

} // namespace kc
