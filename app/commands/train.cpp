#include "core/jobs/predict/train.h"

#include "app/commands/commands.h"
#include "core/base/text.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace kc {
namespace {

constexpr std::size_t featuresShown = 3;

struct TrainValues {
    std::vector<ModelKind> models;
    std::optional<int> seed;
    std::string folder;
};

void saveCopies(Workspace& workspace, const std::vector<ModelInfo>& models, const std::filesystem::path& folder)
{
    for (const ModelInfo& model : models) {
        const std::filesystem::path file = folder / (model.name + ".cbor");
        if (!(std::ofstream(file, std::ios::binary) << loadModelState(workspace, model.name).value() << std::flush)) {
            throw Error(file.string() + ": cannot be written. The models are stored in the workspace.");
        }
    }
}

void printTrained(const std::vector<ModelInfo>& models, bool asJson)
{
    Json list = Json::array();
    TextTable table({"Trained", ">Rows", "Most important features"});
    for (const ModelInfo& model : models) {
        Json importance = Json::array();
        std::vector<std::string> top;
        for (const FeatureImportance& feature : model.importance) {
            importance.push_back({{"feature", feature.feature}, {"share", feature.share}});
            if (top.size() < featuresShown) {
                top.push_back(fmt::format("{} {:.0f}%", feature.feature, 100 * feature.share));
            }
        }
        list.push_back({{"model", model.name},
                        {"rows", model.rows},
                        {"seed", model.seed},
                        {"simulated", model.simulated},
                        {"importance", importance}});
        table.add(
            {model.name + (model.simulated ? " (on simulated rows)" : ""), std::to_string(model.rows), join(top)});
    }
    if (asJson) {
        printJson({{"models", list}});
    } else {
        table.print();
    }
}

void trainModels(const TrainValues& values, const Invocation& invocation)
{
    TrainRequest request;
    request.models = values.models.empty() ? request.models : values.models;
    request.seed = values.seed ? static_cast<std::uint32_t>(*values.seed) : request.seed;
    Workspace workspace = invocation.openWorkspace();
    const std::vector<ModelInfo> models = train(workspace, request, invocation.progress);
    if (!values.folder.empty()) {
        saveCopies(workspace, models, values.folder);
    }
    printTrained(models, invocation.json);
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
