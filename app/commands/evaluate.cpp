#include "core/jobs/predict/evaluate.h"

#include "app/commands/commands.h"
#include "core/analysis/evaluation/metrics.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kc {
namespace {

struct EvaluateValues {
    EvaluateRequest request;
    std::optional<Grouping> grouping;
    std::optional<int> seed;
};

Json scoreJson(const Score& score, const EvaluationRun& run)
{
    const Metrics& metrics = score.metrics;
    return {{"experiment", nameOf(score.experiment)},
            {"model", score.model},
            {"group", score.group.empty() ? Json() : Json(score.group)},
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

void printScores(const std::vector<Score>& lines, Grouping grouping)
{
    const std::string by = grouping == Grouping::Overall ? "" : "By " + std::string(nameOf(grouping));
    TextTable table({"Experiment", by, "Model", ">n", ">Unanswered", ">MAPE", ">Median", ">Predicted/true", ">≤10%",
                     ">≤25%", ">≤50%", ">MAE", ">RMSE", ">In interval"});
    const auto share = [](double percent) { return fmt::format("{:.0f}%", percent); };
    for (const auto& [experiment, model, group, metrics] : lines) {
        std::vector<std::string> cells{std::string(nameOf(experiment)), group, model, std::to_string(metrics.n),
                                       std::to_string(metrics.unanswered)};
        if (metrics.n > 0) {
            cells.insert(cells.end(), {fmt::format("{:.2f}%", metrics.mape), fmt::format("{:.1f}%", metrics.median),
                                       fmt::format("{:.2f}", metrics.medianRatio), share(metrics.within10),
                                       share(metrics.within25), share(metrics.within50), formatTime(metrics.mae),
                                       formatTime(metrics.rmse), share(metrics.coverage)});
        }
        table.add(std::move(cells));
    }
    table.print();
}

void showEvaluation(EvaluateValues& values, const Invocation& invocation)
{
    values.request.seed = values.seed ? static_cast<std::uint32_t>(*values.seed) : values.request.seed;
    Workspace workspace = invocation.openWorkspace();
    const Evaluation evaluation = evaluate(workspace, values.request, invocation.progress);
    const Grouping grouping = values.grouping.value_or(Grouping::Overall);
    const std::vector<Score> lines = scores(evaluation.outcomes, grouping);
    if (invocation.json) {
        Json list = Json::array();
        for (const Score& score : lines) {
            list.push_back(scoreJson(score, evaluation.run));
        }
        printJson(list);
        return;
    }
    if (evaluation.run.simulated) {
        printLine("Scored on simulated rows, not on measured ones.\n");
    }
    printScores(lines, grouping);
}

} // namespace

void addEvaluateCommand(Options& program)
{
    Options command = program.command("evaluate", "Score the models and two baselines on held-out measurements");
    command.example("evaluate --experiment new-gpu --by gpu");
    auto& values = command.values<EvaluateValues>();
    command.choices("--experiment", values.request.experiments, "What to hold out (default: each in turn)");
    command.choices("--model", values.request.models, "A model to score (default: all)");
    command.choice("--by", values.grouping, "A line for each");
    command.flag("--replicate", values.request.replicate, "Follow the study's own protocol, on its unaudited rows");
    command.whole("--seed", values.seed, "Seeds the folds, the sampling and the trees (default: 1)");
    command.run([&values](Invocation& invocation) { showEvaluation(values, invocation); });
}

} // namespace kc
