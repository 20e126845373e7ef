#include "core/present/models/models.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

std::string topFeatures(const ModelInfo& model)
{
    constexpr std::size_t most = 3;
    std::vector<std::string> top;
    for (const FeatureImportance& feature :
         std::span(model.importance).first(std::min(most, model.importance.size()))) {
        top.push_back(feature.feature + " " + display(percentOf(feature.share), Unit::Percent));
    }
    return join(top);
}

} // namespace

Summary modelsAnswer(const Overview& overview)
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

Table modelsTable(const StoredModels& stored)
{
    const auto stale = [revision = stored.revision](const ModelInfo& row) { return row.dataRevision != revision; };
    TableOf<ModelInfo> table("Trained models", stored.models);
    table.whenEmpty = "None yet. Press Train.";
    table.simulated = std::ranges::any_of(stored.models, &ModelInfo::simulated);
    table.add("Model", Unit::Text, &ModelInfo::name);
    table.add("State", Unit::Text,
              [stale](const ModelInfo& row) { return stale(row) ? "older than its data" : "up to date"; });
    table.add("Rows", Unit::Count, &ModelInfo::rows);
    table.add("Seed", Unit::Count, &ModelInfo::seed);
    table.add("Trained", Unit::Text, [](const ModelInfo& row) { return displayDate(row.trainedAt); });
    table.add("On runs that were", Unit::Text, [](const ModelInfo& row) { return lower(timeLabel(row.simulated)); });
    table.add("Most important features", Unit::Text, topFeatures);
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

} // namespace kc
