#pragma once

#include "core/domain/evaluation.h"
#include "core/present/table.h"

namespace kc {

/// A row for each line. The experiment and the model have columns unless `ofOneModel`.
Table scoreTable(std::string title, const std::vector<Score>& lines, Grouping grouping, bool ofOneModel = false);

using ScoredRun = std::pair<EvaluationRun, std::vector<Score>>;
/// The errors of one run, beside those of another if there is one.
Table runComparison(const ScoredRun& run, const std::optional<ScoredRun>& other);

/// "Run 3, 2025-03-01 14:05 UTC", and whether it is a replication or simulated.
std::string runLabel(const EvaluationRun& run);

} // namespace kc
