#pragma once

#include "core/ptx/machine/device.h"
#include "core/ptx/observe/recorder.h"

namespace kc::ptx {

/// What a grid does, scaled up from the blocks that were run.
struct Sample {
    Tally total;
    std::vector<Coverage> coverage{};
    /// By region and axis: the share of a block's sectors that the block before it along that axis did not touch.
    std::vector<std::array<double, 3>> novelty{};
    double hottestAtomic = 0;
    Word blocksRun = 0;
    Word instructionsRun = 0;
    /// The standard error of the instruction count, as a share of it.
    double error = 0;
};

/// Runs about `effort` warp instructions, or with no effort given every block, in order. The blocks on each face, edge
/// and corner of the grid are sampled apart from the inner ones, since bounds checks make them differ.
Sample sampleGrid(const Grid& grid, std::optional<double> effort, const Progress& progress);

} // namespace kc::ptx
