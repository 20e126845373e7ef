#include "core/jobs/measure/bench/bench.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/hardware/throughput.h"
#include "core/jobs/measure/bench/recorder.h"
#include "core/jobs/measure/runs.h"
#include "core/jobs/predict/predict.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>

namespace kc {
namespace {

runner::Plan planToRun(Workspace& workspace, const BenchRequest& request)
{
    runner::Plan plan = request.plan;
    for (const runner::Event& run : request.resume ? loadRuns(workspace) : std::vector<runner::Event>()) {
        if (const runner::Started* const done = runner::outcomeIn(run)) {
            plan.skips.push_back({.device = done->device.name, .task = done->task});
        }
    }
    return plan;
}

std::vector<KernelId> kernelsOf(const runner::Plan& plan)
{
    std::set<KernelId> kernels;
    for (const runner::Task& task : plan.tasks) {
        kernels.insert({task.name.program, task.name.kernel});
    }
    return {kernels.begin(), kernels.end()};
}

/// Turns the runners' events into the log, and has them kept.
class BenchFollower {
public:
    BenchFollower(Workspace& workspace, const BenchRequest& request, const Progress& progress)
        : m_launchers(request.launchers.commands),
          m_predictor(workspace, request.model, kernelsOf(request.plan), progress.between(0, 0)),
          m_recorder(workspace, request.copy, progress)
    {
        m_launchers.resize(std::max<std::size_t>(1, m_launchers.size()));
    }

    void take(std::size_t launcher, const runner::Event& event)
    {
        const std::optional<Gpu> gpu = m_recorder.keep(event);
        std::visit([&](const auto& specific) { note(m_launchers[launcher], specific, gpu); }, event);
    }

    BenchRecorder& recorder() { return m_recorder; }
    BenchLog& log() { return m_log; }

private:
    using Launcher = const std::string&;
    using KeptGpu = const std::optional<Gpu>&;

    BenchDevice* deviceAt(Launcher launcher, int ordinal)
    {
        const auto found = std::ranges::find_if(m_log.devices, [&](const BenchDevice& known) {
            return known.launcher == launcher && known.device.ordinal == ordinal;
        });
        return found == m_log.devices.end() ? nullptr : &*found;
    }

    template <typename Other>
    void note(Launcher /*launcher*/, const Other& /*event*/, KeptGpu /*gpu*/)
    {
    }

    void note(Launcher launcher, const runner::Found& found, KeptGpu gpu)
    {
        if (deviceAt(launcher, found.device.ordinal) == nullptr) {
            m_log.devices.push_back({launcher, found.device, gpu ? gpu->name : "", found.tasks});
        }
    }

    void note(Launcher /*launcher*/, const runner::Started& started, KeptGpu /*gpu*/)
    {
        m_log.current = started.task.text();
    }

    void note(Launcher /*launcher*/, const runner::Result& result, KeptGpu gpu)
    {
        const Case subject{.kernel = {result.task.program, result.task.kernel},
                           .params = result.task.params,
                           .conditions = {result.cold.clock, result.cold.memoryClock, CacheState::Cold, Timer::Events}};
        m_log.rows.push_back({gpu->name, result, m_predictor.predict(subject, *gpu).estimate});
    }

    void note(Launcher /*launcher*/, const runner::Calibrated& calibrated, KeptGpu gpu)
    {
        m_log.calibrations.push_back({*gpu, calibrated.rates, sharesOfPeak(calibrated.rates, *gpu)});
    }

    void note(Launcher /*launcher*/, const runner::Failure& failure, KeptGpu /*gpu*/)
    {
        m_log.failures.push_back(failure);
    }

    void note(Launcher launcher, const runner::Reading& reading, KeptGpu /*gpu*/)
    {
        if (BenchDevice* const device = deviceAt(launcher, reading.ordinal)) {
            device->readings.emplace_back(reading).seconds =
                std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count();
        }
    }

    void note(Launcher launcher, const runner::Unusable& unusable, KeptGpu /*gpu*/)
    {
        const bool named = launcher.empty() || unusable.message.starts_with('`');
        const std::string problem = named ? unusable.message : launcher + ": " + unusable.message;
        if (std::ranges::count(m_log.problems, problem) == 0) {
            m_log.problems.push_back(problem);
        }
    }

    std::vector<std::string> m_launchers;
    Predictor m_predictor;
    BenchRecorder m_recorder;
    BenchLog m_log;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

} // namespace

std::optional<double> BenchRow::error() const
{
    return predicted ? std::optional(predicted->time / result.cold.mean - 1) : std::nullopt;
}

std::size_t BenchLog::planned() const
{
    std::size_t tasks = 0;
    for (const BenchDevice& device : devices) {
        tasks += static_cast<std::size_t>(device.tasks);
    }
    return std::max(tasks, finished());
}

BenchLog bench(Workspace& workspace, const BenchRequest& request, const Progress& progress,
               const std::function<void(const BenchLog&)>& watch)
{
    BenchFollower follower(workspace, request, progress);
    BenchLog& log = follower.log();
    const auto take = [&](std::size_t launcher, const runner::Event& event) {
        follower.take(launcher, event);
        if (watch && !std::holds_alternative<runner::Alive>(event)) {
            watch(log);
        }
        // Events that have arrived are still taken after a stop.
        if (!progress.stopRequested()) {
            progress.part(log.current.empty() ? "Waiting for the runner" : log.current, 0, 1)
                .advance(log.finished(), std::max<std::size_t>(1, log.planned()));
        }
    };
    try {
        runOnGpus(request.launchers, planToRun(workspace, request), take, progress);
    } catch (const Cancelled&) {
        log.stopped = true;
    }
    follower.recorder().finish();
    if (!log.problems.empty() && log.finished() == 0 && (log.devices.empty() || log.planned() > 0) && !log.stopped) {
        throw AbsentError(join(log.problems, "\n"));
    }
    return std::move(log);
}

} // namespace kc
