

#include "core/jobs/predict/evaluate.h"

#include "app/commands/commands.h"
#include "core/jobs/predict/errors.h"
#include "core/present/json/models.h"
#include "core/present/models/scores.h"

#include <nlohmann/json.hpp>

namespace kc {
namespace {

struct EvaluateValues {
    EvaluateRequest request;
    std::optional<Grouping> grouping;
    std::optional<int> seed;
};

void showEvaluation(EvaluateValues& values, const Invocation& invocation)
{
    values.request.seed = values.seed ? static_cast<std::uint32_t>(*values.seed) : values.request.seed;
    Workspace workspace = invocation.openWorkspace();
    const Evaluation evaluation = evaluate(workspace, values.request, invocation.progress);
    const Grouping grouping = values.grouping.value_or(Grouping::Overall);
    const std::vector<Score> lines = scoreOutcomes(evaluation.outcomes, grouping);
    if (invocation.json) {
        Json list = Json::array();
        for (const Score& score : lines) {
            list.push_back(toJson(score, evaluation.run));
        }
        printJson(list);
        return;
    }
    Table table = scoreTable("Error by experiment and model", lines, grouping);
    table.simulated = evaluation.run.simulated;
    print({table});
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
