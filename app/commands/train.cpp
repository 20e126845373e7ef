

#include "core/jobs/predict/train.h"

#include "app/commands/commands.h"
#include "core/present/json/models.h"
#include "core/present/models/models.h"

#include <nlohmann/json.hpp>

namespace kc {
namespace {

struct TrainValues {
    std::vector<ModelKind> models;
    std::optional<int> seed;
    std::string folder;
};

void trainModels(const TrainValues& values, const Invocation& invocation)
{
    TrainRequest request{.folder = values.folder};
    request.models = values.models.empty() ? request.models : values.models;
    request.seed = values.seed ? static_cast<std::uint32_t>(*values.seed) : request.seed;
    Workspace workspace = invocation.openWorkspace();
    const std::vector<ModelInfo> models = train(workspace, request, invocation.progress);
    if (invocation.json) {
        printJson(trainingJson(models));
    } else {
        printList(modelsTable({models, models.front().dataRevision}));
    }
}

} // namespace

void addTrainCommand(Options& program)
{
    Options command = program.command("train", "Fit models on the workspace's sound measurements, and store them");
    command.example("train --model physical");
    auto& values = command.values<TrainValues>();
    command.choices("--model", values.models, "A model to train (default: the first four)");
    command.whole("--seed", values.seed, "Seeds the sampling and the trees (default: 1)");
    command.text("--save", values.folder, "DIR", "Also write each model to DIR/MODEL.cbor");
    command.run([&values](Invocation& invocation) { trainModels(values, invocation); });
}

} // namespace kc
