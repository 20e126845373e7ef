#pragma once

#include "core/models/demand/from_trace.h"

namespace kc {

/// The size that `params` name, or the largest. Between and beyond the traced sizes each count follows the power law of
/// the nearest two.
TracedCase tracedCase(const TracedKernel& kernel, const std::string& params, const Gpu& gpu);

} // namespace kc
