#pragma once

#include "core/domain/prediction.h"
#include "core/hardware/catalogue.h"
#include "core/hardware/occupancy_sweep.h"

namespace kc {

struct BlockOccupancy : Occupancy {
    BlockDemand block;
    std::optional<std::string> obstacle; ///< why no block fits
};

BlockOccupancy occupancyOn(const Architecture& architecture, const BlockDemand& block);

/// Block size against one other setting.
struct OccupancyMap {
    std::vector<int> sizes;
    std::vector<int> steps;
    std::vector<BlockOccupancy> cells{};
};

[[maybe_unused]] constexpr std::array blockSettings{&BlockDemand::threads, &BlockDemand::registers,
                                                    &BlockDemand::smemBytes};

/// One block on one GPU, and what changing its settings would do.
struct OccupancySurvey {
    /// Where the block comes from.
    enum class Basis { Kernel, KernelWithoutRegisters, Usual, Tried };

    std::string gpu;
    Basis basis;
    BlockOccupancy own;
    std::optional<BlockOccupancy> bestSize{};
    std::array<OccupancyMap, 2> maps{};                  ///< for each of `blockSettings` but the first
    std::array<std::vector<BlockOccupancy>, 3> curves{}; ///< for each of them
};

/// Of the block to try, else of the launch's, else of a usual one.
OccupancySurvey surveyOccupancy(const Gpu& gpu, const Launch& launch, const std::optional<BlockDemand>& tried);

struct KernelOccupancy {
    Case subject;
    std::optional<BlockOccupancy> occupancy; ///< unknown without the block's size
};

std::vector<KernelOccupancy> occupancyOfEach(std::span<const Prediction> predictions, const Catalogue& catalogue);

} // namespace kc
