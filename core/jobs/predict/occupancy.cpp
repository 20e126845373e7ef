#include "core/jobs/predict/occupancy.h"

#include <algorithm>

namespace kc {
namespace {

constexpr BlockDemand usualBlock{.threads = 256, .registers = 32};

OccupancyMap mapOver(const Architecture& architecture, BlockDemand block, BlockSetting setting)
{
    OccupancyMap map{settingSteps(architecture, &BlockDemand::threads), settingSteps(architecture, setting)};
    for (const int step : map.steps) {
        for (const int size : map.sizes) {
            block.threads = size;
            block.*setting = step;
            map.cells.push_back(occupancyOn(architecture, block));
        }
    }
    return map;
}

std::vector<BlockOccupancy> curveOver(const Architecture& architecture, BlockDemand block, BlockSetting setting)
{
    constexpr int everyKibibyte = 256;
    std::vector<int> steps = settingSteps(architecture, setting, everyKibibyte);
    steps.insert(std::ranges::lower_bound(steps, block.*setting), block.*setting);
    std::vector<BlockOccupancy> curve;
    for (const int step : steps) {
        block.*setting = step;
        curve.push_back(occupancyOn(architecture, block));
    }
    return curve;
}

OccupancySurvey::Basis basisOf(const Launch& launch)
{
    using enum OccupancySurvey::Basis;
    return !launch.block ? Usual : launch.registers ? Kernel : KernelWithoutRegisters;
}

} // namespace

BlockOccupancy occupancyOn(const Architecture& architecture, const BlockDemand& block)
{
    return {occupancyOf(architecture, block), block, whyCannotLaunch(architecture, block)};
}

OccupancySurvey surveyOccupancy(const Gpu& gpu, const Launch& launch, const std::optional<BlockDemand>& tried)
{
    const Architecture& architecture = gpu.architecture;
    const BlockDemand block = tried.value_or(blockDemand(launch).value_or(usualBlock));
    OccupancySurvey survey{gpu.name, tried ? OccupancySurvey::Basis::Tried : basisOf(launch),
                           occupancyOn(architecture, block)};
    if (const std::optional<BlockDemand> best = bestBlockSize(architecture, block)) {
        survey.bestSize = occupancyOn(architecture, *best);
    }
    for (std::size_t i = 0; i < blockSettings.size(); ++i) {
        survey.curves.at(i) = curveOver(architecture, block, blockSettings.at(i));
        if (i > 0) {
            survey.maps.at(i - 1) = mapOver(architecture, block, blockSettings.at(i));
        }
    }
    return survey;
}

std::vector<KernelOccupancy> occupancyOfEach(std::span<const Prediction> predictions, const Catalogue& catalogue)
{
    std::vector<KernelOccupancy> each;
    for (const Prediction& prediction : predictions) {
        KernelOccupancy& one = each.emplace_back(KernelOccupancy{prediction.subject, {}});
        if (const std::optional<BlockDemand> block = blockDemand(one.subject.launch)) {
            one.occupancy = occupancyOn(catalogue.resolve(one.subject.gpu).architecture, *block);
        }
    }
    return each;
}

} // namespace kc
