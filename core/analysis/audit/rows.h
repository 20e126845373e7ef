#pragma once

#include "core/domain/finding.h"
#include "core/domain/gpu.h"

namespace kc {

/// What can be held against a measurement without looking at any other.
std::vector<Finding> auditRow(const Measurement& row, const Gpu& gpu);

} // namespace kc
