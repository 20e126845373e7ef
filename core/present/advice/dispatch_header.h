#pragma once

#include "core/jobs/advise/variant.h"

namespace kc {

/// A C++17 header whose `choose` gives the fastest variant for a GPU's name and a size.
std::string dispatchHeader(const VariantAdvice& advice);

} // namespace kc
