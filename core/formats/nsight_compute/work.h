#pragma once

#include "core/domain/work.h"
#include "core/formats/nsight_compute/metrics.h"

namespace kc {

/// A quantity stays unknown unless its main parts were all collected: DRAM reads alone are not the DRAM traffic.
Work workOf(const NcuMetrics& metrics);
Counters countersOf(const NcuMetrics& metrics);

} // namespace kc
