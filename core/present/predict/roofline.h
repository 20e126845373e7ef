#pragma once

#include "core/jobs/measure/profile/profile.h"
#include "core/jobs/predict/roofline.h"
#include "core/present/figure.h"
#include "core/present/selection.h"

namespace kc {

/// Every ticked GPU shows its DRAM roof and FP32 ceiling. These are the further ones of the GPU in focus.
struct RooflineOptions {
    bool cacheRoofs = true;
    bool otherCeilings = true;
};

/// The ticked kernels on the ticked GPUs.
struct RooflineView {
    Summary answer;
    Figure roofline;
    Figure bandwidth; ///< also holds the kernels that do no FLOPs
    Table table;
};

RooflineView rooflineView(const std::vector<RoofPoint>& points, std::vector<GpuRoofs> gpus, const Selection& selection,
                          const RooflineOptions& options);

/// The counted kernels of one run of a program, under the roofs of the GPUs that it ran on.
Figure capturedRoofline(const Capture& capture, std::span<const GpuRoofs> gpus, Selection selection);

} // namespace kc
