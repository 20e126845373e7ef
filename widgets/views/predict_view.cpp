#include "widgets/views/predict_view.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc::ui {
namespace {

std::string limitSentence(const Prediction& prediction)
{
    const std::string gpu = shortGpuName(prediction.subject.gpu);
    if (!prediction.estimate) {
        return fmt::format("No prediction for {}: {}", gpu, prediction.reason);
    }
    std::string text = fmt::format("On {} it is predicted to take {}", gpu, describe(*prediction.estimate));
    if (prediction.bound) {
        text += fmt::format(", limited by {}", kc::describe(*prediction.bound));
    }
    if (const std::optional<OwnRun> run = ownRun(prediction)) {
        constexpr Per<RunKind, std::string_view> phrases{
            {"a run there took", "a run there under other conditions took", "its simulated time there is"}};
        text += fmt::format("; {} {}", phrases[run->kind], formatTime(run->time));
    }
    const std::size_t warnings = prediction.warnings.size();
    return text + "." + (warnings > 0 ? fmt::format(" See Evidence for {}.", countOfThings(warnings, "warning")) : "");
}

std::string rankingHeadline(const std::vector<RankedPrediction>& ranking, const Selection& selection)
{
    const std::string kernel = kernelLabel(selection.kernel);
    const Prediction& best = ranking.front().prediction;
    if (!best.estimate) {
        return fmt::format("{} has no predicted time on the ticked GPUs", kernel);
    }
    return fmt::format("{} should {} on {}: {}", kernel, ranking.size() > 1 ? "run fastest" : "run",
                       shortGpuName(best.subject.gpu), formatTime(best.estimate->time));
}

Figure rankingFigure(const std::vector<RankedPrediction>& ranking, const Scene& scene)
{
    const Selection& selection = scene.selection;
    const std::string& params = ranking.front().prediction.subject.params;
    Figure figure{.title = params.empty() ? "Predicted time" : "Predicted time at " + params,
                  .whenEmpty = ranking.front().prediction.reason,
                  .x = {.label = "Time of one launch", .unit = Unit::Time, .from = 0},
                  .legend = {{"Predicted, with 90% interval", Shape::Bars, mutedInk}}};
    Per<RunKind, Series> runs{{Series{"Measured", Shape::Diamonds, textInk},
                               Series{"Measured at another clock, cache or timer", Shape::Diamonds, mutedInk},
                               Series{"Simulated", Shape::Diamonds, warningInk}}};
    for (const RankedPrediction& ranked : ranking) {
        const Prediction& prediction = ranked.prediction;
        const std::string name = shortGpuName(prediction.subject.gpu);
        const auto row = static_cast<double>(figure.y.categories.size());
        const Target target{prediction.subject.gpu};
        figure.y.categories.push_back(name);
        Series& bars = figure.seriesFor(name + ", predicted", Shape::Bars, selection.inkOf(target.gpu));
        if (const std::optional<Estimate>& estimate = prediction.estimate) {
            bars.marks.push_back({estimate->time, row, formatTime(estimate->time), limitSentence(prediction), target,
                                  std::pair(estimate->low, estimate->high)});
        }
        if (const std::optional<OwnRun> run = ownRun(prediction)) {
            const std::string tip = fmt::format("{}\n{}: {}", name, runs[run->kind].name, formatTime(run->time));
            runs[run->kind].marks.push_back({run->time, row, "", tip, target});
        }
    }
    for (Series& kind : runs) {
        if (!kind.marks.empty()) {
            figure.legend.push_back({kind.name, kind.shape, kind.ink});
            figure.series.push_back(std::move(kind));
        }
    }
    return figure;
}

Figure resourceFigure(const Prediction& prediction, const Selection& selection)
{
    Figure figure{.title = "Time by resource on " + shortGpuName(prediction.subject.gpu),
                  .whenEmpty = prediction.estimate ? "The physical and hybrid models divide time by resource."
                                                   : prediction.reason,
                  .x = {.label = "Time each would need alone", .unit = Unit::Time, .from = 0}};
    constexpr double negligibleShare = 0.01;
    auto resources = valuesOf<Resource>();
    std::ranges::stable_sort(resources, std::greater(), [&](Resource one) { return prediction.timeByResource[one]; });
    for (const Resource resource : resources) {
        const Microseconds time = prediction.timeByResource[resource];
        if (time <= negligibleShare * prediction.timeByResource[resources.front()]) {
            break;
        }
        Series& bars = resource == prediction.bound
                           ? figure.seriesFor("Limit", Shape::Bars, selection.inkOf(prediction.subject.gpu))
                           : figure.seriesFor("Other", Shape::Bars, mutedInk);
        bars.marks.push_back({time, static_cast<double>(figure.y.categories.size()), formatTime(time),
                              fmt::format("{} for {}", formatTime(time), kc::describe(resource))});
        figure.y.categories.emplace_back(resourceLabel(resource));
    }
    return figure;
}

Table standingsTable(const std::vector<RankedPrediction>& ranking, const Scene& scene)
{
    const Selection& selection = scene.selection;
    const auto estimated = [](Microseconds Estimate::* field) {
        return [field](const RankedPrediction& row) {
            return row.prediction.estimate ? *row.prediction.estimate.*field : Value();
        };
    };
    TableOf<RankedPrediction> table("Predictions", ranking);
    table.add("GPU", Unit::Text, [](const RankedPrediction& row) { return shortGpuName(row.prediction.subject.gpu); });
    table.add("Predicted", Unit::Time, estimated(&Estimate::time));
    table.add("90% low", Unit::Time, estimated(&Estimate::low));
    table.add("90% high", Unit::Time, estimated(&Estimate::high));
    for (const RunKind kind : valuesOf<RunKind>()) {
        constexpr Per<RunKind, const char*> headings{{"Measured", "Measured otherwise", "Simulated"}};
        std::vector<Value> times;
        for (const RankedPrediction& ranked : ranking) {
            const std::optional<OwnRun> run = ownRun(ranked.prediction);
            times.push_back(run && run->kind == kind ? run->time : Value());
        }
        if (std::ranges::any_of(times, &Value::known)) {
            table.columns.push_back({headings[kind], Unit::Time, [times](std::size_t row) { return times[row]; }});
        }
    }
    table.add("Speed-up", Unit::Factor, &RankedPrediction::speedup, ranking.front().speedup.value_or(0));
    if (!selection.pricesPerHour.empty()) {
        table.add("Cost of 1M launches", Unit::Number, &RankedPrediction::costPerMillion);
    }
    table.add("Limited by", Unit::Text, [](const RankedPrediction& row) {
        return row.prediction.bound ? Value(resourceLabel(*row.prediction.bound)) : Value(row.prediction.reason);
    });
    table.target = table.byRow([](const RankedPrediction& row) { return Target{row.prediction.subject.gpu}; });
    table.ink =
        table.byRow([selection](const RankedPrediction& row) { return selection.inkOf(row.prediction.subject.gpu); });
    return table;
}

Table evidenceTable(const Prediction& prediction)
{
    using Line = std::pair<std::string, std::string>;
    std::vector<Line> lines{{"Conditions", kc::describe(prediction.subject.conditions)}};
    for (const std::string& warning : prediction.warnings) {
        lines.emplace_back("Warning", warning);
    }
    for (const std::string& assumption : prediction.assumptions) {
        lines.emplace_back("Assumption", assumption);
    }
    for (const EvidenceUse& use : prediction.evidence) {
        lines.emplace_back("Run", fmt::format("{} on {} {}, with weight {:.0f}%", formatTime(use.time),
                                              shortGpuName(use.gpu), use.params, 100 * use.weight));
    }
    for (const Contribution& contribution : prediction.contributions) {
        lines.emplace_back("Correction", fmt::format("{:.3f}× for {}", contribution.factor, contribution.feature));
    }
    TableOf<Line> table("Evidence for " + shortGpuName(prediction.subject.gpu), std::move(lines));
    table.add("Kind", Unit::Text, &Line::first);
    table.add("Detail", Unit::Text, &Line::second);
    return table;
}

} // namespace

PredictView predictView(const Scene& scene, Job& job)
{
    const Selection& selection = scene.selection;
    const std::shared_ptr<const Predictor> predictor = scene.predictor(job);
    std::vector<Prediction> predictions;
    for (const Gpu& gpu : scene.gpus()) {
        job.progress().check();
        predictions.push_back(predictAt(*predictor, selection.subject(selection.kernel), gpu, selection.clocks));
    }
    const std::vector<RankedPrediction> ranking =
        rank(std::move(predictions), selection.baseline, selection.pricesPerHour);
    const auto focus = std::ranges::find_if(
        ranking, [&](const RankedPrediction& ranked) { return ranked.prediction.subject.gpu == selection.gpu; });
    if (focus == ranking.end()) {
        return {{"No GPU is ticked", tickAGpu},
                {"Predicted time", tickAGpu},
                {"Time by resource", tickAGpu},
                {"Predictions", tickAGpu},
                {"Evidence", tickAGpu}};
    }

    const bool simulated = scene.simulated({selection.kernel});
    PredictView view{{rankingHeadline(ranking, selection), limitSentence(focus->prediction), simulated},
                     rankingFigure(ranking, scene),
                     resourceFigure(focus->prediction, selection),
                     standingsTable(ranking, scene),
                     evidenceTable(focus->prediction)};
    view.warned = !focus->prediction.warnings.empty();
    view.table.focusRow = static_cast<std::size_t>(focus - ranking.begin());
    view.ranking.simulated = view.resources.simulated = view.table.simulated = view.evidence.simulated = simulated;
    return view;
}

std::string_view resourceLabel(Resource resource)
{
    constexpr Per<Resource, std::string_view> labels{{"DRAM", "L2", "Load/store", "FP32", "FP64", "FP16", "Tensor",
                                                      "Issue", "Atomics", "Latency", "Power", "Launch"}};
    return labels[resource];
}

std::string describe(const Estimate& estimate)
{
    return fmt::format("{} (90%: {} to {})", formatTime(estimate.time), formatTime(estimate.low),
                       formatTime(estimate.high));
}

Target targetOf(const Case& subject)
{
    return {subject.gpu, subject.kernel, subject.params};
}

} // namespace kc::ui
