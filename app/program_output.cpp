#include "app/program_output.h"

#include "app/measurement_json.h"
#include "app/prediction_output.h"
#include "core/base/text.h"
#include "core/domain/gpu_names.h"
#include "core/domain/kernel_names.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kc {
namespace {

constexpr std::size_t mostKernelsShown = 15;

std::string timeCell(std::optional<Microseconds> time)
{
    return time ? formatTime(*time) : "none";
}

std::string factorCell(std::optional<double> factor)
{
    return factor ? fmt::format("{:.2f}×", *factor) : "";
}

std::string oneLine(const Json& value)
{
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json projectionJson(const Projection& projection)
{
    Json kernels = Json::array();
    for (const ProgramKernel& kernel : projection.kernels) {
        kernels.push_back({{"kernel", kernel.kernel.name},
                           {"launches", kernel.launches},
                           {"measured_us", kernel.measured},
                           {"share", kernel.share}});
    }
    return {{"program", projection.program},
            {"file", projection.file},
            {"gpu", projection.gpu},
            {"simulated", projection.simulated},
            {"launches", projection.launches},
            {"measured_us", projection.measured},
            {"totals", totalsJson(projection)},
            {"kernels", kernels},
            {"warnings", projection.warnings}};
}

Json changesJson(std::span<const ProgramChange> changes, const char* key)
{
    Json list = Json::array();
    for (const ProgramChange& change : changes) {
        list.push_back({{key, change.name},
                        {"before_us", knownOrNull(change.before)},
                        {"after_us", knownOrNull(change.after)},
                        {"speedup", knownOrNull(change.speedup())}});
    }
    return list;
}

void printKernels(const Projection& projection)
{
    // With one GPU asked about, there is room for each kernel's time on it.
    const ProgramTotal* only = projection.totals.size() == 1 ? &projection.totals.front() : nullptr;
    std::vector<std::string> headings{"Kernel", ">Launches", projection.simulated ? ">Simulated" : ">Measured",
                                      ">Share"};
    if (only) {
        headings.insert(headings.end(), {">Predicted on " + shortGpuName(only->gpu), "Limited by"});
    }
    TextTable table(headings);
    for (std::size_t i = 0; i < std::min(projection.kernels.size(), mostKernelsShown); ++i) {
        const ProgramKernel& kernel = projection.kernels[i];
        table.add({shortKernelName(kernel.kernel.name), formatNumber(kernel.launches), formatTime(kernel.measured),
                   fmt::format("{:.1f}%", 100 * kernel.share),
                   only && only->byKernel[i] ? formatTime(only->byKernel[i]->time) : "none",
                   std::string(only && only->boundByKernel[i] ? describe(*only->boundByKernel[i]) : "")});
    }
    table.print();
    if (projection.kernels.size() > mostKernelsShown) {
        printLine(fmt::format("and {} more; --json lists them.", projection.kernels.size() - mostKernelsShown));
    }
}

void printProjection(const Projection& projection)
{
    printLine(fmt::format("{}: {} {} of {}, {} {} on {}\n",
                          projection.program.empty() ? projection.file : projection.program,
                          formatNumber(projection.launches), projection.launches == 1 ? "launch" : "launches",
                          counted(projection.kernels.size(), "kernel"), formatTime(projection.measured),
                          projection.simulated ? "simulated" : "measured", shortGpuName(projection.gpu)));
    printKernels(projection);
    printLine();
    printTotals(projection);
}

void printChanges(std::span<const ProgramChange> changes, const std::string& heading,
                  std::string (*shorten)(std::string_view))
{
    TextTable table({heading, ">Predicted before", ">Predicted after", ">Speed-up"});
    for (const ProgramChange& change : changes) {
        table.add(
            {shorten(change.name), timeCell(change.before), timeCell(change.after), factorCell(change.speedup())});
    }
    table.print();
}

void showComparison(Workspace& workspace, ProgramRequest request, const std::string& name, const Invocation& invocation)
{
    const Projection after = projectProgram(workspace, request, invocation.progress.between(0, 0.5));
    request.program = name;
    const Projection before = projectProgram(workspace, request, invocation.progress.between(0.5, 1));
    const bool ownAsked = std::ranges::count(after.totals, after.gpu, &ProgramTotal::gpu) > 0;
    const std::string& gpu = ownAsked ? after.gpu : after.totals.front().gpu;
    const ProgramComparison comparison = comparePrograms(before, after, gpu);
    if (invocation.json) {
        printJson({{"before", before.program},
                   {"after", after.program},
                   {"simulated", before.simulated || after.simulated},
                   {"totals", changesJson(comparison.totals, "gpu")},
                   {"gpu", gpu},
                   {"kernels", changesJson(comparison.kernels, "kernel")}});
        return;
    }
    printLine(fmt::format("From {} to {}{}\n", before.program, after.program,
                          before.simulated || after.simulated ? ", resting on simulated runs" : ""));
    printChanges(std::span(comparison.kernels).first(std::min(comparison.kernels.size(), mostKernelsShown)),
                 "Kernel on " + shortGpuName(gpu), [](std::string_view kernel) { return shortKernelName(kernel); });
    printLine();
    printChanges(comparison.totals, "GPU", shortGpuName);
}

} // namespace

Json totalsJson(const Projection& projection)
{
    Json totals = Json::array();
    for (const ProgramTotal& total : projection.totals) {
        const auto end = [&](Microseconds Estimate::* field) {
            return total.estimate ? Json(*total.estimate.*field) : Json();
        };
        totals.push_back({{"gpu", total.gpu},
                          {"time_us", end(&Estimate::time)},
                          {"low_us", end(&Estimate::low)},
                          {"high_us", end(&Estimate::high)},
                          {"answered", total.answered},
                          {"unanswered", total.unanswered},
                          {"unanswered_share", total.unansweredShare},
                          {"reason", total.reason.empty() ? Json() : Json(total.reason)}});
    }
    return totals;
}

void printTotals(const Projection& projection)
{
    TextTable table({"GPU", ">Predicted total", ">90% interval", ">Speed-up", "Unanswered launches"});
    for (const ProgramTotal& total : projection.totals) {
        const std::optional<Estimate>& sum = total.estimate;
        const bool complete = sum && total.unanswered == 0;
        table.add({shortGpuName(total.gpu), sum ? (complete ? "" : "over ") + formatTime(sum->time) : "none",
                   complete ? formatTime(sum->low) + " to " + formatTime(sum->high) : "",
                   complete ? factorCell(projection.measured / sum->time) : "",
                   complete ? ""
                            : fmt::format("{}, {:.1f}% of the time. {}", formatNumber(total.unanswered),
                                          100 * total.unansweredShare, total.reason)});
    }
    table.print();
    printLine("\nTotals are sums of kernel times: copies, gaps and overlap are not modelled.");
    for (const std::string& warning : projection.warnings) {
        printLine(warning);
    }
}

void showProgram(Workspace& workspace, ProgramRequest request, const std::string& before, const Invocation& invocation)
{
    if (!before.empty()) {
        showComparison(workspace, std::move(request), before, invocation);
        return;
    }
    if (!invocation.json) {
        printProjection(projectProgram(workspace, request, invocation.progress));
        return;
    }
    // A launch at a time: a tree of a long trace on every GPU would take gigabytes.
    std::string_view lead = R"({"predictions":[)";
    request.onLaunch = [&](const Prediction& prediction, double launches) {
        Json object = toJson(prediction);
        object["launches"] = launches;
        printLine(std::string(std::exchange(lead, ",")) + oneLine(object));
    };
    const Projection projection = projectProgram(workspace, request, invocation.progress);
    printLine("]," + oneLine(projectionJson(projection)).substr(1));
}

} // namespace kc
