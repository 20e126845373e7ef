#include "core/analysis/audit/groups.h"

#include "core/models/evidence/launch_floors.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace kc {
namespace {

using RunGroup = std::span<AuditedRun>;
using Findings = std::vector<Finding>;

constexpr std::size_t fewestSizes = 3;
constexpr double leastGrowth = 8;
constexpr double flatSlope = 0.2;
/// Under this, the cost of a launch can hide the work; a framework's dispatch adds up to 50 µs more.
constexpr Microseconds longestLaunch = 30;
constexpr Microseconds longestDispatch = 50;

/// Byte counts that differ by less were merely printed with fewer digits.
constexpr double byteTolerance = 1e-5;

/// Calls `rule` on each set of runs that share a key.
template <typename Key>
void forEachGroup(RunGroup runs, Key key, void (*rule)(RunGroup, Findings&), Findings& findings)
{
    std::ranges::sort(runs, {}, key);
    for (auto first = runs.begin(); first != runs.end();) {
        const auto last =
            std::find_if(first, runs.end(), [&](const AuditedRun& run) { return key(run) != key(*first); });
        rule({first, last}, findings);
        first = last;
    }
}

/// Of log time against log size, by least squares.
double logLogSlope(RunGroup runs)
{
    double meanX = 0;
    for (const AuditedRun& run : runs) {
        meanX += std::log(run.size) / static_cast<double>(runs.size());
    }
    double covariance = 0;
    double variance = 0;
    for (const AuditedRun& run : runs) {
        const double x = std::log(run.size) - meanX;
        covariance += x * std::log(run.time);
        variance += x * x;
    }
    return covariance / variance;
}

/// Takes the runs of one kernel on one GPU.
void findFlatTime(RunGroup runs, Findings& findings)
{
    std::ranges::sort(runs, {}, &AuditedRun::size);
    runs = {std::ranges::upper_bound(runs, 0.0, {}, &AuditedRun::size), runs.end()};
    std::size_t sizes = 0;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        sizes += i == 0 || runs[i].size != runs[i - 1].size ? 1 : 0;
    }
    // Until the GPU is full, more blocks rightly take no more time.
    if (sizes < fewestSizes || runs.back().fitsOneWave) {
        return;
    }
    const double growth = runs.back().size / runs.front().size;
    const auto [fastest, slowest] = std::ranges::minmax(runs, {}, &AuditedRun::time);
    const Microseconds overhead = longestLaunch + (fastest.timer == Timer::Framework ? longestDispatch : 0);
    if (growth < leastGrowth || fastest.time <= overhead || logLogSlope(runs) >= flatSlope) {
        return;
    }
    const std::string reason =
        fmt::format("The work grows {:.0f}-fold over {} sizes, yet the time stays between {} and "
                    "{}: the size was probably ignored.",
                    growth, sizes, formatTime(fastest.time), formatTime(slowest.time));
    for (AuditedRun& run : runs) {
        run.sound = false;
        findings.push_back({run.id, run.gpu->name, "flat-time", Severity::Exclude, reason});
    }
}

/// Takes the runs of one configuration that have a byte count.
void findByteDisagreement(RunGroup runs, Findings& findings)
{
    const auto [least, most] = std::ranges::minmax(runs, {}, &AuditedRun::bytes);
    if (!most.bytes || *most.bytes <= *least.bytes * (1 + byteTolerance)) {
        return;
    }
    // Launches that differ on one GPU, as in a trace, are not one configuration.
    std::ranges::sort(runs, {}, &AuditedRun::gpu);
    const auto differ = [](const AuditedRun& a, const AuditedRun& b) { return a.gpu == b.gpu && a.bytes != b.bytes; };
    if (std::ranges::adjacent_find(runs, differ) != runs.end()) {
        return;
    }
    const std::string reason =
        fmt::format("One configuration moves {:.0f} bytes on {} but {:.0f} on {}: a count is wrong.", *least.bytes,
                    least.gpu->name, *most.bytes, most.gpu->name);
    for (const AuditedRun& run : runs) {
        findings.push_back({run.id, run.gpu->name, "bytes-disagree", Severity::Warning, reason});
    }
}

/// Takes the runs of one GPU under one timer.
void findRunsOnFloor(RunGroup runs, Findings& findings)
{
    std::vector<KernelTime> times;
    for (const AuditedRun& run : runs) {
        if (run.sound) {
            times.push_back({run.kernel, run.time});
        }
    }
    const std::optional<LaunchFloor> floor = findLaunchFloor(std::move(times));
    if (!floor) {
        return;
    }
    const std::string reason =
        fmt::format("{} kernels share this GPU's least time of about {}: it measures the launch, "
                    "not the work.",
                    floor->kernels, formatTime(floor->time));
    for (const AuditedRun& run : runs) {
        if (run.sound && floor->holds(run.time)) {
            findings.push_back({run.id, run.gpu->name, "launch-floor", Severity::Note, reason});
        }
    }
}

} // namespace

void auditGroups(std::span<AuditedRun> runs, std::vector<Finding>& findings)
{
    forEachGroup(
        runs, [](const AuditedRun& run) { return std::tuple(run.kernel, run.gpu, run.timer, run.origin); },
        findFlatTime, findings);
    forEachGroup(
        runs, [](const AuditedRun& run) { return std::tuple(run.kernel, run.configuration, run.bytes.has_value()); },
        findByteDisagreement, findings);
    forEachGroup(
        runs, [](const AuditedRun& run) { return std::tuple(run.gpu, run.timer, run.origin); }, findRunsOnFloor,
        findings);
}

} // namespace kc
