#pragma once

#include "core/jobs/advise/variant.h"

namespace kc {

/// "measured", "predicted, too close to call", or why there is no best.
std::string describeBasis(const Choice& choice);

/// "a should be 1.80× as fast as b (predicted, not measured)", or that they are too close to call.
std::string describeVerdict(const Choice& choice);

} // namespace kc
