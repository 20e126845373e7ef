#include "core/models/demand/traced.h"

#include "core/hardware/occupancy.h"
#include "core/models/physical/transfer.h"
#include "core/models/predicting.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

/// A block that has its SM to itself waits for its first loads with no other to run meanwhile. That wait adds to the
/// SM's work instead of overlapping it, while other SMs keep what they share busy.
Microseconds waitOfLoneBlocks(const Per<Resource, Microseconds>& times)
{
    const double shared = pow4(times[Resource::Dram]) + pow4(times[Resource::Atomics]) + pow4(times[Resource::Launch]);
    const Microseconds waiting = times[Resource::Latency];
    double all = 0;
    for (const Microseconds time : times) {
        all += pow4(time);
    }
    return root4(shared + pow4(root4(std::max(0.0, all - shared - pow4(waiting))) + waiting)) - root4(all);
}

Prediction predictLaunch(const Case& demand, const Gpu& gpu)
{
    static const TrainedModel unfitted(ModelKind::Physical);
    Prediction prediction = predictAll(unfitted, std::array{Question{demand, &gpu}}, {}).front();
    if (prediction.estimate && occupancyOf(gpu.architecture, *blockDemand(demand.launch)).blocksPerSm == 1) {
        const auto [time, low, high] = *prediction.estimate;
        const double factor = 1 + waitOfLoneBlocks(prediction.timeByResource) / time;
        prediction.estimate = {time * factor, low * factor, high * factor};
    }
    return prediction;
}

/// Only the first launch pays for a timer round them all: the others follow it back to back.
void sumStages(Prediction& whole, const TracedCase& asked, const Gpu& gpu)
{
    Estimate sum;
    Per<Resource, Microseconds> times{};
    for (Case demand : asked.stages) {
        demand.conditions = asked.demand.conditions;
        if (sum.time > 0 && demand.conditions.timerOrDefault() != Timer::Profiler) {
            demand.conditions.timer = Timer::Batch;
        }
        const Prediction stage = predictLaunch(demand, gpu);
        if (!stage.estimate) {
            whole = {.subject = whole.subject, .reason = stage.reason};
            return;
        }
        sum = {sum.time + stage.estimate->time, sum.low + stage.estimate->low, sum.high + stage.estimate->high};
        addWeighted(times, stage.timeByResource, 1);
    }
    whole.estimate = sum;
    whole.timeByResource = times;
    whole.bound = static_cast<Resource>(std::ranges::max_element(times) - times.begin());
}

} // namespace

Prediction predictTraced(ModelKind model, const TracedCase& asked, const Gpu& gpu)
{
    Prediction prediction{.subject = asked.demand, .reason = asked.obstacle};
    if (model != ModelKind::Physical && model != ModelKind::Hybrid) {
        prediction.reason = fmt::format("The {} model needs a measured run. Use physical or hybrid.", nameOf(model));
    }
    if (prediction.reason.empty()) {
        prediction = predictLaunch(asked.demand, gpu);
        prediction.assumptions.insert(prediction.assumptions.end(), asked.assumptions.begin(), asked.assumptions.end());
    }
    if (prediction.estimate && !asked.stages.empty()) {
        sumStages(prediction, asked, gpu);
    }
    prediction.subject.work = asked.counted;
    return prediction;
}

} // namespace kc
