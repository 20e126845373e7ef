#include "core/base/error.h"
#include "core/jobs/advise/split.h"
#include "core/jobs/measure/usable_gpu.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {

SplitAdvice adviseAndRun(Workspace& workspace, SplitRequest request, const SplitTrial& trial, const Progress& progress)
{
    if (request.gpus.size() > 1 || trial.gpuShare.value_or(0) < 0 || trial.gpuShare > 1) {
        throw UsageError("A run takes one GPU, whose share is from 0 to 1.");
    }
    const UsableGpu gpu = findUsableGpu(workspace, {}, request.gpus.empty() ? "" : request.gpus.front(), progress);
    request.gpus = {gpu.name};
    SplitAdvice advice = adviseSplit(workspace, request, progress.between(0, 0.5));
    const runner::Task task{.kind = trial.kind == TrialKind::Race ? runner::TaskKind::Race : runner::TaskKind::Split,
                            .name = {std::string(runner::suiteProgram), advice.kernel, advice.params},
                            .gpuShare = trial.gpuShare.value_or(advice.gpus.front().choice.gpuShare()),
                            .headStartSeconds = trial.headStartSeconds};
    const auto take = [&](std::size_t, const runner::Event& event) {
        if (const auto* const shared = std::get_if<runner::Shared>(&event)) {
            advice.run = SplitRun{*shared, speedupOverBetterSide(shared->time, shared->cpuAlone, shared->gpuAlone)};
        } else if (const auto* const failure = std::get_if<runner::Failure>(&event)) {
            throw Error(fmt::format("The {} of {} failed. {}", nameOf(trial.kind), task.name.text(), failure->message));
        } else if (const auto* const unusable = std::get_if<runner::Unusable>(&event)) {
            throw AbsentError(unusable->message);
        }
    };
    runOnGpus({}, {.devices = {gpu.ordinal}, .tasks = {task}}, take, progress.part("Running", 1, 2));
    if (!advice.run) {
        throw Error("The runner gave no result. Use the one that came with this Kernelcast.");
    }
    return advice;
}

} // namespace kc
