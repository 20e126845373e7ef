#include "core/analysis/timeline/capture.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace kc {
namespace {

void addLaunches(Measurement& mean, const Measurement& more)
{
    const double added = more.launches.value_or(1);
    *mean.launches += added;
    const double weight = added / *mean.launches;
    mean.time = std::lerp(mean.time, more.time, weight);
    mean.deviation.reset();
    for (const auto count : workCounts) {
        const std::optional<double> ours = mean.work.*count;
        const std::optional<double> theirs = more.work.*count;
        mean.work.*count = ours && theirs ? std::optional(std::lerp(*ours, *theirs, weight)) : std::nullopt;
    }
}

std::vector<CapturedKernel> groupedByLaunch(std::vector<Measurement> rows)
{
    using Key = std::tuple<std::string, std::string, std::string, std::optional<double>, std::optional<double>>;
    std::map<Key, std::size_t> places;
    std::vector<CapturedKernel> kernels;
    for (Measurement& row : rows) {
        const Key key{row.params, row.gpu, row.kernel.name, row.launch.registers, row.launch.smemBytes};
        if (const auto [place, isNew] = places.try_emplace(key, kernels.size()); isNew) {
            row.launches = row.launches.value_or(1);
            kernels.push_back({std::move(row)});
        } else {
            addLaunches(kernels[place->second].mean, row);
        }
    }
    return kernels;
}

} // namespace

std::vector<Measurement> Capture::rows() const
{
    std::vector<Measurement> rows;
    std::ranges::transform(kernels, std::back_inserter(rows), &CapturedKernel::mean);
    return rows;
}

Capture captureOf(const std::string& program, std::vector<Measurement> rows, const Catalogue& catalogue)
{
    Capture capture{program, groupedByLaunch(std::move(rows))};
    std::map<std::string, Microseconds> timeOn;
    for (CapturedKernel& kernel : capture.kernels) {
        kernel.mean.kernel.program = program;
        kernel.total = kernel.mean.time * *kernel.mean.launches;
        capture.launches += *kernel.mean.launches;
        capture.time += kernel.total;
        timeOn[kernel.mean.gpu] += kernel.total;
    }
    std::map<std::string, const Gpu*> gpus;
    for (const auto& [name, time] : timeOn) {
        capture.gpus.push_back(name);
        gpus[name] = catalogue.find(name);
        capture.gpusKnown = capture.gpusKnown && gpus[name];
    }
    for (CapturedKernel& kernel : capture.kernels) {
        kernel.share = kernel.total / capture.time;
        if (const Gpu* gpu = gpus[kernel.mean.gpu]) {
            kernel.throughput =
                throughputOf(kernel.mean.work, kernel.mean.time, rooflineOf(*gpu, kernel.mean.conditions));
        }
    }
    std::ranges::stable_sort(capture.gpus, std::greater(), [&](const std::string& name) { return timeOn[name]; });
    std::ranges::stable_sort(capture.kernels, std::greater(), &CapturedKernel::total);
    return capture;
}

} // namespace kc
