#pragma once

#include "core/domain/trace.h"

namespace kc {

/// JSON, with a line for each launch.
std::string formatTraced(const TracedKernel& kernel);

/// Reads what `formatTraced` wrote, or an object with a list of those under "kernels". `place` is for messages.
std::vector<TracedKernel> parseTraced(std::string_view text, const std::string& place);

} // namespace kc
