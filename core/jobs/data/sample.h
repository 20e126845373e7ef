#pragma once

#include "core/jobs/data/datasets.h"

namespace kc {

/// The data set that needs no download: simulated times for the suite's kernels, with which to explore every view.
const DataSet& sampleSet();
DataSetSummary addSample(Workspace& workspace, const Progress& progress = {});

} // namespace kc
