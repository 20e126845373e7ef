#pragma once

#include "core/store/measurements.h"

namespace kc {

/// The sound rows that pass the filter. Simulated ones count only where there is no measured one.
/// Throws an Error when there are none.
std::vector<Measurement> trainingRows(Workspace& workspace, MeasurementFilter filter, const Progress& progress);

} // namespace kc
