#include "core/models/study/analytical.h"

#include "core/hardware/roofline.h"
#include "core/models/model.h"

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

class Analytical : public NearestRunModel {
    Answer scaleTime(const NearbyRun& source, const Question& question) const override
    {
        if (source.work.traffic().value_or(0) <= 0) {
            return {.reason = "The analytical model needs the bytes that the kernel moves."};
        }
        const auto speed = [&](const Gpu& gpu) {
            return textbookOccupancy(source.launch, gpu.architecture) * roofOf(source.work, gpu);
        };
        return {source.run->time * source.scale * speed(*source.run->gpu) / speed(*question.gpu)};
    }
};

} // namespace

double textbookOccupancy(const Launch& launch, const Architecture& architecture)
{
    if (!launch.block) {
        return 1;
    }
    const double threads = launch.block->volume();
    double blocks = architecture.maxBlocksPerSm;
    const auto limit = [&](double available, double needed) {
        if (needed > 0 && available >= needed) {
            blocks = std::min(blocks, std::floor(available / needed));
        }
    };
    limit(architecture.registersPerSm, launch.registers.value_or(0) * threads);
    limit(architecture.smemPerSm, launch.smemBytes.value_or(0));
    limit(architecture.maxThreadsPerSm, threads);
    return std::min(1.0, blocks * std::ceil(threads / warpSize) * warpSize / architecture.maxThreadsPerSm);
}

GigaPerSecond sustainedCompute(const Gpu& gpu)
{
    return gpu.calibration ? gpu.calibration->fp32.value_or(gpu.fp32Peak) : gpu.fp32Peak;
}

GigaPerSecond roofOf(const Work& work, const Gpu& gpu)
{
    const double flops = work.flops().value_or(0);
    const GigaPerSecond bandwidth = sustainedBandwidth(gpu);
    return flops > 0 ? std::min(sustainedCompute(gpu), flops / *work.traffic() * bandwidth) : bandwidth;
}

std::unique_ptr<Model> makeAnalytical()
{
    return std::make_unique<Analytical>();
}

} // namespace kc
