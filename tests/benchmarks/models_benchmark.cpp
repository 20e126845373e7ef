// usage: models_benchmark WORKSPACE FOLDER
// How fast the models answer for the workspace's kernels. It also times the trees alone, and leaves those times and the
// features in FOLDER, for models.sh to compare.

#include "core/jobs/data/gpus.h"
#include "core/jobs/predict/predict.h"
#include "core/jobs/predict/training_rows.h"
#include "core/models/default_models.h"
#include "core/models/learned/boosted_trees.h"
#include "core/models/learned/booster.h"
#include "core/models/learned/hybrid_features.h"
#include "core/models/predicting.h"
#include "core/models/study/forest_features.h"
#include "core/models/study/random_forest.h"
#include "core/models/training/examples.h"
#include "tests/benchmarks/figure.h"

#include <chrono>
#include <cmath>
#include <fstream>

using namespace kc;
using test::printFigure;

namespace {

constexpr int repeats = 3;
constexpr int treeCount = 200;
constexpr std::size_t trainingRuns = 2000;
constexpr std::size_t forestRows = 4000;
constexpr std::size_t explainedRows = 200;

double bestSeconds(const std::function<void()>& action)
{
    auto best = std::chrono::duration<double>::max();
    for (int repeat = 0; repeat < repeats; ++repeat) {
        const auto start = std::chrono::steady_clock::now();
        action();
        best = std::min<std::chrono::duration<double>>(best, std::chrono::steady_clock::now() - start);
    }
    return best.count();
}

/// Each run's problem is asked about by name, on the catalogue's GPUs in turn.
void timeAnswers(Workspace& workspace, const Corpus& corpus)
{
    const std::span<const Gpu> all = Catalogue::builtIn().gpus();
    std::vector<Case> cases;
    std::vector<const Gpu*> gpus;
    for (const Run* run : corpus.runs()) {
        gpus.push_back(&all[cases.size() % all.size()]);
        cases.push_back({.kernel = run->row->kernel, .params = run->row->params});
    }
    const auto count = static_cast<double>(cases.size());

    const TrainedModel physical = defaultModelOf(ModelKind::Physical);
    const Evidence evidence(corpus.runs());
    const auto timeOne = [&](std::string_view work, const std::function<Question(std::size_t)>& ask) {
        const double seconds = bestSeconds([&] {
            for (std::size_t i = 0; i < cases.size(); ++i) {
                const Question question = ask(i);
                predictAll(physical, std::span(&question, 1));
            }
        });
        printFigure(work, 1e6 * seconds / count, "us", "at most 10");
    };
    timeOne("one physical prediction, from counts", [&](std::size_t i) {
        const Measurement& row = *corpus.runs()[i]->row;
        return evidence.ask({.launch = row.launch, .work = row.work}, *gpus[i]);
    });
    timeOne("one physical prediction, from one profile",
            [&](std::size_t i) { return evidence.ask(cases[i], *gpus[i], {.onlyGpu = corpus.runs()[i]->gpu}); });
    timeOne("one physical prediction, from profiles on four GPUs",
            [&](std::size_t i) { return evidence.ask(cases[i], *gpus[i]); });

    const Predictor hybrid(workspace, ModelKind::Hybrid, listKernelIds(workspace));
    for (const auto& [shap, work] : {std::pair(Shap::Listed, "hybrid in a batch, with SHAP values"),
                                     {Shap::Skipped, "hybrid in a batch, without them"}}) {
        const double seconds = bestSeconds([&] { hybrid.predict(cases, gpus, {}, shap); });
        printFigure(work, count / seconds, "a second", "at least 20000");
    }
}

template <typename T>
void dump(const std::filesystem::path& file, const std::vector<T>& values)
{
    std::ofstream(file, std::ios::binary)
        .write(reinterpret_cast<const char*>(values.data()), std::ssize(std::as_bytes(std::span(values))));
}

/// Gives members of a JSON object.
std::string timeBoosting(std::span<const Example> examples, const std::filesystem::path& folder)
{
    Features features;
    Features few;
    std::vector<double> labels;
    for (const Example& example : examples) {
        const PhysicalInputs inputs(example.question);
        const PhysicalEstimate estimate = estimateTime(inputs, {});
        addHybridRow(features, example.question, inputs, estimate);
        labels.push_back(std::log(example.answer->time / estimate.time));
        if (features.rows() == explainedRows) {
            few = features;
        }
    }
    std::vector<std::uint8_t> file;
    const double boosting =
        bestSeconds([&] { file = boost(features, labels, BoostingLoss::Relative, treeCount, 1, {}); });
    const BoostedTrees trees = BoostedTrees::fromXgboost(file, features.names().size());
    dump(folder / "hybrid.x", features.values());
    dump(folder / "hybrid.y", labels);
    dump(folder / "hybrid.out", trees.predict(features));

    std::string settings = R"("seed": 1, "seed_per_iteration": 1)";
    for (const auto& [name, value] : boosterSettings) {
        settings += fmt::format(R"(, "{}": "{}")", name, value);
    }
    return fmt::format(R"("settings": {{{}}}, "boost": {}, "predict": {}, "explained": {}, "shap": {})", settings,
                       boosting, bestSeconds([&] { trees.predict(features); }), few.rows(),
                       bestSeconds([&] { trees.contributions(few); }));
}

std::string timeForest(std::span<const Example> examples, const std::filesystem::path& folder)
{
    Features features;
    std::vector<double> labels;
    for (const Example& example : examples) {
        if (!example.question.sources.empty() && labels.size() < forestRows) {
            const NearbyRun& source = example.question.sources.front();
            addForestRow(features, source, *example.question.gpu);
            labels.push_back(std::log(example.answer->time / (source.run->time * source.scale)));
        }
    }
    dump(folder / "forest.x", features.values());
    dump(folder / "forest.y", labels);
    RandomForest forest;
    const double growing = bestSeconds([&] { forest = RandomForest::grow(features, labels, treeCount, 1, {}); });
    return fmt::format(R"("grow": {}, "forest": {})", growing,
                       bestSeconds([&] { forest.predict(features.values(), features.names().size()); }));
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc != 3) {
        throw std::invalid_argument("usage: models_benchmark WORKSPACE FOLDER");
    }
    Workspace workspace(argv[1]);
    const std::filesystem::path folder = argv[2];
    const Corpus corpus(trainingRows(workspace, {}, {}), catalogueOf(workspace));
    timeAnswers(workspace, corpus);

    const std::vector<Example> examples = trainingExamples(corpus.runs(), trainingRuns, 1, {});
    std::ofstream(folder / "ours.json") << fmt::format(R"({{"repeats": {}, "trees": {}, {}, {}}})", repeats, treeCount,
                                                       timeBoosting(examples, folder), timeForest(examples, folder));
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
