#pragma once

#include "core/domain/gpu.h"

#include <span>
#include <string_view>

namespace kc {

/// Every compute capability of data/architectures.json, oldest first.
std::span<const Architecture> architectures();

/// Takes "8.6", "86" or "sm_86". Throws an Error that lists the known ones.
const Architecture& architectureFor(std::string_view capability);

} // namespace kc
