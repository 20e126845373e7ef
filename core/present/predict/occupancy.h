#pragma once

#include "core/jobs/predict/occupancy.h"
#include "core/present/figure.h"
#include "core/present/selection.h"

namespace kc {

/// The kernel in focus on the GPU in focus.
struct OccupancyView {
    Summary answer;
    BlockDemand block;
    std::array<Figure, 2> maps;   ///< block size against registers, and against shared memory
    std::array<Figure, 3> curves; ///< one setting changed at a time
};

OccupancyView occupancyView(const OccupancySurvey& survey, const Selection& selection, bool byLimiter);
OccupancyView noOccupancyView();

/// Kernels against GPUs. `cells` go kernel by kernel, over the ticked GPUs.
Figure occupancyGrid(std::span<const KernelOccupancy> cells, const Selection& selection, bool byLimiter);

/// "Occupancy 100.0%. An SM holds 6 blocks of 256 threads, limited by warp slots.", or why it cannot launch.
std::string describe(const BlockOccupancy& occupancy);

} // namespace kc
