#pragma once

#include "core/models/evidence/question.h"
#include "core/models/learned/features.h"

namespace kc {

/// Adds one row. Dlib's trees take no unknowns, so here an unknown count is 0.
void addForestRow(Features& features, const NearbyRun& source, const Gpu& target);

} // namespace kc
