#include "core/analysis/advice/placement.h"

#include "core/analysis/advice/choice.h"

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

void judge(SplitChoice& choice)
{
    const Sharing& sharing = *choice.sharing;
    std::vector<std::pair<Microseconds, Placement>> ways{{sharing.cpuAlone, Placement::Cpu},
                                                         {sharing.gpuAlone, Placement::Gpu}};
    if (sharing.gpuRows > 0 && sharing.gpuRows < choice.rows) {
        ways.emplace_back(sharing.split, Placement::Split);
    }
    std::ranges::sort(ways);
    choice.best = ways[0].second;
    choice.runnerUp = ways[1].second;
    choice.margin = ways[1].first / ways[0].first - 1;
    choice.tooClose = choice.margin < leastPredictedMargin;
    const auto [faster, slower] = std::minmax(sharing.cpuAlone, sharing.gpuAlone);
    choice.worthARace = slower / faster - 1 < leastPredictedMargin;
}

SplitChoice chooseAt(double n, SplitCase sized, const CpuProfile& cpu, const HostLink& link)
{
    auto& [offload, onGpu] = sized;
    SplitChoice choice{.n = n, .rows = offload.rows, .reason = onGpu.reason};
    if (onGpu.estimate) {
        offload.kernelTime = onGpu.estimate->time;
        offload.launchOverhead = std::min(offload.kernelTime, onGpu.timeByResource[Resource::Launch]);
        choice.sharing = shareBest(offload, cpu, link);
        judge(choice);
    }
    return choice;
}

} // namespace

GpuSplit splitOn(const std::string& gpu, const HostLink& link, const CpuProfile& cpu, const SplitSizes& sizes,
                 const std::function<SplitCase(double n)>& caseAt)
{
    const auto choose = [&](double n) { return chooseAt(n, caseAt(n), cpu, link); };
    GpuSplit result{gpu, link, choose(sizes.asked)};
    constexpr int steps = 32;
    for (int step = 0; step <= steps; ++step) {
        const double size = std::round(sizes.least * std::pow(sizes.most / sizes.least, step / double{steps}));
        if (SplitChoice choice = choose(size); choice.sharing) {
            result.sweep.push_back(std::move(choice));
        }
    }

    const auto paysFrom = [&](Microseconds Sharing::* time) {
        return breakEven(sizes.least, result.sweep.back().n, [&](double size) {
            const std::optional<Sharing> sharing = choose(size).sharing;
            return sharing && *sharing.*time < sharing->cpuAlone;
        });
    };
    if (!result.sweep.empty()) {
        result.offloadPaysFrom = paysFrom(&Sharing::gpuAlone);
        result.splitPaysFrom = paysFrom(&Sharing::split);
    }
    if (result.offloadPaysFrom) {
        result.timeAtBreakEven = cpu.timeFor(caseAt(*result.offloadPaysFrom).offload.flops);
    }
    return result;
}

} // namespace kc
