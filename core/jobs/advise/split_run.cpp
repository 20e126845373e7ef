#include "core/base/error.h"
#include "core/jobs/advise/split.h"
#include "core/jobs/measure/usable_gpu.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {

SplitAdvice adviseAndRun(Workspace& workspace, SplitRequest request, const Trial& trial, const Progress& progress)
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
            advice.run = std::make_shared<const runner::Shared>(*shared);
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

std::string describeRun(const runner::Shared& run)
{
    if (run.winner) {
        const bool cpuWon = run.winner == runner::Side::Cpu;
        return fmt::format("Measured: the {} won the race in {}, and the {} stopped {} later. The result is right.",
                           cpuWon ? "CPU" : "GPU", formatTime(run.time), cpuWon ? "GPU" : "CPU",
                           formatTime(run.stopping.value_or(0)));
    }
    return fmt::format(
        "Measured: {} with {} of {} rows on the GPU, {:.2f}× as fast as the better of the CPU alone ({}) and "
        "the GPU alone ({}). The result is right.",
        formatTime(run.time), run.gpuRows, run.rows, speedUpOf(run).value_or(1), formatTime(run.cpuAlone.value_or(0)),
        formatTime(run.gpuAlone.value_or(0)));
}

std::optional<double> speedUpOf(const runner::Shared& run)
{
    return run.cpuAlone && run.gpuAlone ? std::optional(std::min(*run.cpuAlone, *run.gpuAlone) / run.time)
                                        : std::nullopt;
}

} // namespace kc
