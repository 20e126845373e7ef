#include "app/prediction_output.h"

#include "app/measurement_json.h"
#include "core/base/text.h"
#include "core/domain/gpu_names.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kc {
namespace {

std::string titleOf(const Case& subject)
{
    const std::string kernel = subject.kernel.name.empty() ? "A typed-in kernel" : subject.kernel.path();
    return subject.params.empty() ? kernel : kernel + " " + subject.params;
}

void printExplanation(const Prediction& prediction)
{
    if (prediction.bound) {
        printLine();
        TextTable resources({"Resource", ">Time alone"});
        auto order = valuesOf<Resource>();
        std::ranges::stable_sort(order, std::greater(),
                                 [&](Resource resource) { return prediction.timeByResource[resource]; });
        for (const Resource resource : order) {
            constexpr double negligible = 0.02;
            if (prediction.timeByResource[resource] > negligible * prediction.timeByResource[order.front()]) {
                resources.add({std::string(describe(resource)), formatTime(prediction.timeByResource[resource])});
            }
        }
        resources.print();
    }
    if (!prediction.evidence.empty()) {
        printLine();
        TextTable runs({"Rests on the run on", "Parameters", ">Time", ">Weight"});
        for (const EvidenceUse& use : prediction.evidence) {
            runs.add(
                {shortGpuName(use.gpu), use.params, formatTime(use.time), fmt::format("{:.0f}%", 100 * use.weight)});
        }
        runs.print();
    }
    if (!prediction.contributions.empty()) {
        printLine();
        TextTable features({"The trees' correction comes from", ">Effect"});
        for (const Contribution& contribution : prediction.contributions) {
            features.add({contribution.feature, fmt::format("{:+.1f}%", 100 * (contribution.factor - 1))});
        }
        features.print();
    }
    if (!prediction.assumptions.empty()) {
        printLine("\nAssumed:\n  " + join(prediction.assumptions, "\n  "));
    }
}

/// The numbers of a prediction's warnings in `notes`, which gains the new ones.
std::string noteNumbers(const Prediction& prediction, std::vector<std::string>& notes)
{
    std::vector<std::string> numbers;
    for (const std::string& warning : prediction.warnings) {
        const auto index = std::ranges::find(notes, warning) - notes.begin();
        if (index == std::ssize(notes)) {
            notes.push_back(warning);
        }
        numbers.push_back(fmt::format("[{}]", index + 1));
    }
    return join(numbers, "");
}

} // namespace

Json toJson(const Prediction& prediction)
{
    const Case& subject = prediction.subject;
    const auto end = [&](Microseconds Estimate::* field) {
        return prediction.estimate ? Json(*prediction.estimate.*field) : Json();
    };
    Json json{{"gpu", subject.gpu},
              {"program", subject.kernel.program},
              {"kernel", subject.kernel.name},
              {"params", subject.params},
              {"time_us", end(&Estimate::time)},
              {"low_us", end(&Estimate::low)},
              {"high_us", end(&Estimate::high)},
              {"bound", prediction.bound ? Json(nameOf(*prediction.bound)) : Json()},
              {"reason", prediction.estimate ? Json() : Json(prediction.reason)},
              {"measured_us", prediction.measured ? Json(*prediction.measured) : Json()},
              {"conditions", describe(subject.conditions)},
              {"time_by_resource_us", Json::object()},
              {"evidence", Json::array()},
              {"contributions", Json::array()},
              {"assumptions", prediction.assumptions},
              {"warnings", prediction.warnings}};
    for (const Resource resource : valuesOf<Resource>()) {
        if (prediction.timeByResource[resource] > 0) {
            json["time_by_resource_us"][std::string(nameOf(resource))] = prediction.timeByResource[resource];
        }
    }
    for (const EvidenceUse& use : prediction.evidence) {
        json["evidence"].push_back(
            {{"id", use.id}, {"gpu", use.gpu}, {"params", use.params}, {"time_us", use.time}, {"weight", use.weight}});
    }
    for (const Contribution& contribution : prediction.contributions) {
        json["contributions"].push_back({{"feature", contribution.feature}, {"factor", contribution.factor}});
    }
    return json;
}

Json toJson(std::span<const Prediction> predictions)
{
    Json list = Json::array();
    for (const Prediction& prediction : predictions) {
        list.push_back(toJson(prediction));
    }
    return list;
}

void printPredictions(std::span<const Prediction> predictions)
{
    if (predictions.empty()) {
        return;
    }
    const Case& first = predictions.front().subject;
    const bool oneKernel =
        std::ranges::all_of(predictions, [&](const Prediction& p) { return titleOf(p.subject) == titleOf(first); });
    const bool anyMeasured =
        std::ranges::any_of(predictions, [](const Prediction& p) { return p.measured.has_value(); });
    const auto shown = [&](std::vector<std::string> cells) {
        constexpr int measuredColumn = 4;
        cells.erase(cells.begin() + measuredColumn, cells.begin() + measuredColumn + (anyMeasured ? 0 : 1));
        cells.erase(cells.begin(), cells.begin() + (oneKernel ? 1 : 0));
        return cells;
    };
    if (oneKernel) {
        printLine(fmt::format("{} ({})\n", titleOf(first), describe(first.conditions)));
    }

    std::vector<std::string> notes;
    TextTable table(shown({"Kernel", "GPU", ">Predicted", ">90% interval", ">Measured", "Limited by", "Notes"}));
    for (const Prediction& prediction : predictions) {
        const std::optional<Estimate>& estimate = prediction.estimate;
        table.add(shown({titleOf(prediction.subject), shortGpuName(prediction.subject.gpu),
                         estimate ? formatTime(estimate->time) : "none",
                         estimate ? formatTime(estimate->low) + " to " + formatTime(estimate->high) : "",
                         prediction.measured ? formatTime(*prediction.measured) : "",
                         std::string(prediction.bound ? describe(*prediction.bound) : ""),
                         estimate ? noteNumbers(prediction, notes) : prediction.reason}));
    }
    table.print();
    for (std::size_t i = 0; i < notes.size(); ++i) {
        printLine(fmt::format("{}[{}] {}", i == 0 ? "\n" : "", i + 1, notes[i]));
    }
    if (predictions.size() == 1) {
        printExplanation(predictions.front());
    }
}

} // namespace kc
