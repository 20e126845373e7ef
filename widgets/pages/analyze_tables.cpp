#include "widgets/pages/analyze_tables.h"

#include "core/jobs/predict/predict.h"
#include "widgets/views/predict_view.h"

#include <fmt/core.h>

namespace kc::ui {
namespace {

constexpr const char* workTitle = "Work of one launch";
constexpr const char* remarksTitle = "What the interpreter saw";
constexpr const char* forecastsTitle = "Predictions";

Table tracedWorkTable(const Analysis& analysis)
{
    using Line = std::pair<std::string, std::string>;
    TableOf<Line> table(workTitle, describeWork(analysis));
    table.add("Work", Unit::Text, &Line::first);
    table.add("Amount", Unit::Text, &Line::second);
    return table;
}

Table remarksTable(const Analysis& analysis)
{
    TableOf<Remark> table(remarksTitle, analysis.trace().remarks);
    table.whenEmpty = "No wasted sectors, bank conflicts, divergence or contention stand out.";
    table.add("Remark", Unit::Text, &Remark::text);
    return table;
}

Table forecastsTable(std::vector<Prediction> predictions, const Selection& selection)
{
    const auto estimated = [](Microseconds Estimate::* field) {
        return [field](const Prediction& row) { return row.estimate ? *row.estimate.*field : Value(); };
    };
    TableOf<Prediction> table(forecastsTitle, std::move(predictions));
    table.whenEmpty = tickAGpu;
    table.add("GPU", Unit::Text, [](const Prediction& row) { return shortGpuName(row.subject.gpu); });
    table.add("Predicted", Unit::Time, estimated(&Estimate::time));
    table.add("90% low", Unit::Time, estimated(&Estimate::low));
    table.add("90% high", Unit::Time, estimated(&Estimate::high));
    table.add("Registers", Unit::Count, [](const Prediction& row) { return row.subject.launch.registers; });
    table.add("DRAM traffic", Unit::Bytes, [](const Prediction& row) { return row.subject.work.dramBytes; });
    table.add("Limited by", Unit::Text,
              [](const Prediction& row) { return row.bound ? Value(resourceLabel(*row.bound)) : Value(row.reason); });
    table.target = table.byRow([](const Prediction& row) { return Target{row.subject.gpu}; });
    table.ink = table.byRow([selection](const Prediction& row) { return selection.inkOf(row.subject.gpu); });
    return table;
}

} // namespace

AnalysisView analysisView(const Analysis& analysis, const Scene& scene, Job& job)
{
    const Selection& selection = scene.selection;
    const Predictor predictor(job.workspace(), selection.model,
                              TracedKernel{.id = analysis.kernel, .sizes = {analysis.traced}});
    std::vector<Prediction> predictions = predictor.predictOn(
        {.kernel = analysis.kernel, .conditions = {.cache = selection.cache}}, scene.gpus(), job.progress());
    const std::string name = kernelLabel(analysis.kernel);
    Answer answer{name + " has no predicted time on the ticked GPUs", describeRun(analysis), scene.simulated({})};
    if (!predictions.empty() && predictions.front().estimate) {
        answer.headline = fmt::format("{} should take {} on {}", name, describe(*predictions.front().estimate),
                                      shortGpuName(predictions.front().subject.gpu));
    }
    return {answer, tracedWorkTable(analysis), remarksTable(analysis),
            forecastsTable(std::move(predictions), selection)};
}

AnalysisView emptyAnalysisView(Answer answer)
{
    constexpr const char* howToFill = "Open a file, fill in the launch and press Analyze.";
    return {std::move(answer), {workTitle, howToFill}, {remarksTitle, howToFill}, {forecastsTitle, howToFill}};
}

} // namespace kc::ui
