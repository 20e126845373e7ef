#include "widgets/views/models_view.h"

#include "core/analysis/evaluation/metrics.h"
#include "core/store/evaluations.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc::ui {

Answer modelsAnswer(const Overview& overview)
{
    if (overview.models.empty()) {
        return {
            "The built-in model is answering",
            overview.measurements() == 0
                ? "Import measurements, and models can be trained on them here."
                : fmt::format("Train to fit the models to this workspace's {}; evaluate to see how far to trust them.",
                              countOfThings(overview.measurements(), "measurement"))};
    }
    const bool simulated = std::ranges::any_of(overview.models, &ModelInfo::simulated);
    const auto stale = static_cast<std::size_t>(
        std::ranges::count_if(overview.models, [&](const ModelInfo& model) { return overview.isStale(model); }));
    if (stale > 0) {
        return {fmt::format("{} {} older than the data", countOfThings(stale, "model"), stale == 1 ? "is" : "are"),
                "Predictions already use the new rows as evidence. Train again to learn from them too.", simulated};
    }
    return {fmt::format("{} trained and up to date", countOfThings(overview.models.size(), "model")),
            "Evaluate refits each model without the rows that it is scored on.", simulated};
}

Table modelsTable(const Overview& overview)
{
    const auto stale = [revision = overview.revision](const ModelInfo& row) { return row.dataRevision != revision; };
    TableOf<ModelInfo> table("Trained models", overview.models);
    table.whenEmpty = "None yet. Press Train.";
    table.simulated = std::ranges::any_of(overview.models, &ModelInfo::simulated);
    table.add("Model", Unit::Text, &ModelInfo::name);
    table.add("State", Unit::Text,
              [stale](const ModelInfo& row) { return stale(row) ? "older than its data" : "up to date"; });
    table.add("Rows", Unit::Count, &ModelInfo::rows);
    table.add("Seed", Unit::Count, &ModelInfo::seed);
    table.add("Trained", Unit::Text, [](const ModelInfo& row) { return displayDate(row.trainedAt); });
    table.ink = table.byRow([stale](const ModelInfo& row) { return stale(row) ? warningInk : accentInk; });
    return table;
}

Figure importanceFigure(const ModelInfo* model)
{
    constexpr std::size_t mostFeatures = 15;
    Figure figure{.title = "Feature importance",
                  .whenEmpty = "Train forest or hybrid, then choose it under Trained models.",
                  .x = {.label = "Share of importance", .unit = Unit::Percent, .from = 0}};
    if (!model) {
        return figure;
    }
    figure.title += " in " + model->name;
    figure.simulated = model->simulated;
    figure.whenEmpty = "This model uses no trees here, so it weighs no features.";
    std::vector<FeatureImportance> features = model->importance;
    std::ranges::stable_sort(features, std::greater(), &FeatureImportance::share);
    features.resize(std::min(features.size(), mostFeatures));
    Series& bars = figure.seriesFor(model->name, Shape::Bars, accentInk);
    for (const FeatureImportance& feature : features) {
        const std::string share = display(100 * feature.share, Unit::Percent);
        bars.marks.push_back(
            {100 * feature.share, static_cast<double>(bars.marks.size()), share, feature.feature + ": " + share});
        figure.y.categories.push_back(feature.feature);
    }
    return figure;
}

Table runComparison(const EvaluationRun& run, const std::optional<EvaluationRun>& other, Job& job)
{
    const auto scoresOf = [&](const EvaluationRun& one) {
        return scores(loadOutcomes(job.workspace(), one.id, job.progress()));
    };
    TableOf<Score> table("Evaluations", scoresOf(run));
    table.simulated = run.simulated || (other && other->simulated);
    table.add("Experiment", Unit::Text, [](const Score& row) { return nameOf(row.experiment); });
    table.add("Model", Unit::Text, &Score::model);
    table.add("Rows", Unit::Count, [](const Score& row) { return row.metrics.n; });
    table.add(
        fmt::format("MAPE, run {}", run.id), Unit::Percent, [](const Score& row) { return row.metrics.mape; }, 100);
    if (other) {
        const auto counterpart = [lines = scoresOf(*other)](const Score& row) {
            const auto found = std::ranges::find_if(
                lines, [&](const Score& line) { return line.experiment == row.experiment && line.model == row.model; });
            return found == lines.end() ? Value() : found->metrics.mape;
        };
        table.add(fmt::format("MAPE, run {}", other->id), Unit::Percent, counterpart, 100);
    }
    return table;
}

} // namespace kc::ui
