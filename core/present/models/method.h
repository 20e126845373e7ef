#pragma once

#include "core/domain/model_kind.h"
#include "core/jobs/data/overview.h"

namespace kc {

/// Paragraphs on how a model predicts and how it is scored, for a reader who has only the report.
std::vector<std::string> describeMethod(ModelKind kind, const Overview& overview);

} // namespace kc
