// Google Benchmark's JSON. A run is named like "blend/1024/rows:8/manual_time".

#include "core/base/text.h"
#include "core/domain/params.h"
#include "core/formats/formats.h"
#include "core/formats/io/json_items.h"
#include "core/formats/profile_values.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace kc {
namespace {

/// Fills in the kernel and its parameters, and gives whether the benchmark timed itself.
bool takeRunName(std::string name, Measurement& row)
{
    constexpr auto settings = std::to_array<std::string_view>(
        {"manual_time", "real_time", "process_time", "iterations", "repeats", "min_time", "min_warmup_time"});
    std::ranges::replace(name, '=', ':');
    std::vector<Param> params;
    bool manual = false;
    for (const std::string_view part : split(name, "/")) {
        const std::size_t colon = part.rfind(':');
        const std::string_view label = part.substr(0, colon);
        const std::string_view value = part.substr(colon + 1);
        manual = manual || part == "manual_time";
        if (std::ranges::count(settings, label) > 0) {
            continue;
        }
        if (row.kernel.name.empty() || !parseNumber(value) || part.find(' ') != std::string_view::npos) {
            row.kernel.name.append(row.kernel.name.empty() ? "" : ".").append(part); // a fixture, and then its case
        } else {
            params.push_back(
                {label == value ? fmt::format("arg{}", params.size()) : std::string(label), std::string(value)});
        }
    }
    row.params = formatParams(params);
    return manual;
}

void readGoogleBenchmark(Input& input, const ReadOptions& /*options*/, Sink& sink)
{
    std::set<std::string> seen;
    std::size_t failed = 0;
    std::size_t hostTimed = 0;
    forEachJsonItem(input, [&](const JsonItem& item) {
        if (item.list != "benchmarks") {
            return;
        }
        const nlohmann::json run = parseItem(input, item);
        const std::string name = textOf(memberOf(run, run.contains("run_name") ? "run_name" : "name"));
        const bool first = seen.insert(name).second;
        if (memberOf(run, "run_type") == "aggregate" && (!first || memberOf(run, "aggregate_name") != "mean")) {
            return; // a mean stands in only where its repetitions are not listed
        }
        const std::optional<int> exponent = microsecondExponent(textOf(memberOf(run, "time_unit")));
        Measurement row;
        row.time = exponent ? timesTenTo(numberOf(memberOf(run, "real_time")), *exponent).value_or(0) : 0;
        const bool manual = takeRunName(name, row);
        if (row.time <= 0 || row.kernel.name.empty() || memberOf(run, "error_occurred") == true ||
            memberOf(run, "skipped") == true) {
            ++failed;
            return;
        }
        hostTimed += manual ? 0 : 1;
        row.conditions = {.cache = CacheState::Warm, .timer = manual ? Timer::Events : Timer::Batch};
        if (const std::optional<double> rate = numberOf(memberOf(run, "bytes_per_second")); rate && manual) {
            row.work.bytes = std::round(*rate * row.time / 1e6);
        }
        sink.add(std::move(row));
    });
    if (failed > 0) {
        input.progress().warn(
            fmt::format("{}: left out {} that failed, or had no time.", input.name(), counted(failed, "run")));
    }
    if (hostTimed > 0) {
        input.progress().warn(fmt::format("{}: the host's clock timed {}. That is a kernel's time only if each "
                                          "iteration waits for the GPU; UseManualTime with CUDA events is surer.",
                                          input.name(), counted(hostTimed, "run")));
    }
}

bool startsGoogleBenchmark(std::string_view start)
{
    return startsJson(start) && start.find(R"("benchmarks")") != std::string_view::npos &&
           start.find(R"("cpu_time")") != std::string_view::npos;
}

} // namespace

const Format formats::googleBenchmark{
    .name = "Google Benchmark JSON", .knowsStart = startsGoogleBenchmark, .read = readGoogleBenchmark, .profile = true};

} // namespace kc
