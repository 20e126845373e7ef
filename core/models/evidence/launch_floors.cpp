#include "core/models/evidence/launch_floors.h"

#include <algorithm>
#include <set>

namespace kc {
namespace {

/// Times within this factor of each other count as one floor.
constexpr double floorBand = 1.12;
constexpr std::size_t kernelsThatMakeAFloor = 3;

} // namespace

bool LaunchFloor::holds(Microseconds run) const
{
    return run < floorBand * time;
}

std::optional<LaunchFloor> findLaunchFloor(std::vector<KernelTime> runs)
{
    std::erase_if(runs, [](const KernelTime& run) { return run.time >= LaunchFloor::highest; });
    if (runs.empty()) {
        return std::nullopt;
    }
    const Microseconds top = floorBand * std::ranges::min(runs, {}, &KernelTime::time).time;
    std::erase_if(runs, [&](const KernelTime& run) { return run.time > top; });
    std::ranges::sort(runs, {}, &KernelTime::time);
    std::set<std::size_t> kernels;
    for (const KernelTime& run : runs) {
        kernels.insert(run.kernel);
    }
    return kernels.size() >= kernelsThatMakeAFloor
               ? std::optional(LaunchFloor{runs[runs.size() / 2].time, kernels.size()})
               : std::nullopt;
}

LaunchFloors::LaunchFloors(const Runs& runs)
{
    std::map<KernelId, std::size_t> kernels;
    std::map<std::string, std::vector<KernelTime>> batches;
    for (const Run* run : runs) {
        if (run->row->conditions.timer == Timer::Batch) {
            batches[run->gpu->name].push_back(
                {kernels.try_emplace(run->row->kernel, kernels.size()).first->second, run->time});
        }
    }
    for (auto& [gpu, times] : batches) {
        if (const std::optional<LaunchFloor> floor = findLaunchFloor(std::move(times))) {
            m_byGpu[gpu] = floor->time;
        }
    }
}

Microseconds LaunchFloors::of(const Gpu& gpu, const Conditions& conditions) const
{
    const auto found = m_byGpu.find(gpu.name);
    return conditions.timer == Timer::Batch && found != m_byGpu.end() ? found->second : 0;
}

bool LaunchFloors::holds(const Run& run) const
{
    return LaunchFloor{of(*run.gpu, run.row->conditions)}.holds(run.time);
}

} // namespace kc
