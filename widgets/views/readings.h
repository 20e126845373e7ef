#pragma once

#include "core/present/predict/occupancy.h"
#include "core/present/predict/ranking.h"
#include "core/present/predict/roofline.h"
#include "widgets/views/scene.h"

namespace kc::ui {

// What both a page and the report show. Each runs its job on the scene's selection, and has the result described.

/// The kernel in focus on the ticked GPUs.
RankingView readRanking(const Scene& scene, Job& job);
Figure readSizes(const Scene& scene, Job& job);

/// The ticked kernels on the ticked GPUs.
RooflineView readRoofline(const Scene& scene, const RooflineOptions& options, Job& job);
Figure readOccupancyGrid(const Scene& scene, bool byLimiter, Job& job);

} // namespace kc::ui
