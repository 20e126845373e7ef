#pragma once

#include "core/models/learned/features.h"
#include "core/models/physical/estimate.h"

namespace kc {

/// Adds one row. All features are ratios, shares or flags, so that what is learnt on some GPUs can hold on others.
/// Those of a source describe the run with the most weight.
void addHybridRow(Features& features, const Question& question, const PhysicalInputs& inputs,
                  const PhysicalEstimate& estimate);

} // namespace kc
