#pragma once

#include "core/base/progress.h"
#include "core/models/physical/estimate.h"

namespace kc {

/// The parameters that best explain the examples, held near their priors where the examples say little.
Parameters fitParameters(std::span<const Example> examples, bool rough, const Progress& progress);

} // namespace kc
