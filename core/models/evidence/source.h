#pragma once

#include "core/domain/trace.h"
#include "core/models/evidence/question.h"

namespace kc {

/// Asks about a kernel that is known from its source. The subject's conditions, and what it gives of the launch, are
/// kept.
Question askSource(const TracedKernel& kernel, const Case& subject, const Gpu& gpu);

} // namespace kc
