#pragma once

#include "core/domain/evaluation.h"
#include "core/jobs/data/contents.h"
#include "core/present/json/json.h"

namespace kc {

Json toJson(const ModelInfo& model, bool stale);
/// What `train` made.
Json trainingJson(std::span<const ModelInfo> models);
Json toJson(const Score& score, const EvaluationRun& run);

} // namespace kc
