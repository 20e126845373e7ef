#include "core/present/json/models.h"

namespace kc {
namespace {

Json importanceJson(const ModelInfo& model)
{
    Json importance = Json::array();
    for (const FeatureImportance& item : model.importance) {
        importance.push_back({{"feature", item.feature}, {"share", item.share}});
    }
    return importance;
}

} // namespace

Json toJson(const ModelInfo& model, bool stale)
{
    return {{"model", model.name},
            {"trained_at", model.trainedAt},
            {"rows", model.rows},
            {"seed", model.seed},
            {"simulated", model.simulated},
            {"stale", stale},
            {"importance", importanceJson(model)}};
}

Json trainingJson(std::span<const ModelInfo> models)
{
    Json list = Json::array();
    for (const ModelInfo& model : models) {
        list.push_back({{"model", model.name},
                        {"rows", model.rows},
                        {"seed", model.seed},
                        {"simulated", model.simulated},
                        {"importance", importanceJson(model)}});
    }
    return {{"models", list}};
}

Json toJson(const Score& score, const EvaluationRun& run)
{
    const Metrics& metrics = score.metrics;
    return {{"experiment", nameOf(score.experiment)},
            {"model", score.model},
            {"group", textOrNull(score.group)},
            {"n", metrics.n},
            {"unanswered", metrics.unanswered},
            {"mape", metrics.mape},
            {"median", metrics.median},
            {"median_ratio", metrics.medianRatio},
            {"within_10", metrics.within10},
            {"within_25", metrics.within25},
            {"within_50", metrics.within50},
            {"mae_us", metrics.mae},
            {"rmse_us", metrics.rmse},
            {"coverage", metrics.coverage},
            {"run", run.id},
            {"simulated", run.simulated}};
}

} // namespace kc
