// usage: variant_accuracy STUDY_FOLDER
// Compares the speed-up of tiled over naive matmul and transpose, as `advise variant` predicts it from source in an
// empty workspace, with the one that the study measured. Fails unless three cases in four are within 25%.

#include "core/base/error.h"
#include "core/domain/gpu_names.h"
#include "core/domain/params.h"
#include "core/jobs/advise/variant.h"
#include "core/jobs/data/datasets.h"
#include "core/store/measurements.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

using namespace kc;

namespace {

struct Rivals {
    std::string family;
    std::string naive;
    std::string tiled;
};

struct SpeedUpScore {
    int cases = 0;
    int near = 0;
    int called = 0;
    int calledRightly = 0;
};

void scoreRivals(Workspace& study, Workspace& empty, const Rivals& rivals, SpeedUpScore& score)
{
    constexpr double tolerance = 0.25;
    const auto rowsOf = [&](const std::string& name) {
        return loadMeasurements(study, {.kernels = {{"study", name}}, .soundOnly = true});
    };
    const std::vector<Measurement> tiledRows = rowsOf(rivals.tiled);
    for (const Measurement& naive : rowsOf(rivals.naive)) {
        const std::string side = parseParams(naive.params).at(0).value;
        const auto tiled = std::ranges::find_if(tiledRows, [&](const Measurement& row) {
            return row.gpu == naive.gpu && parseParams(row.params).at(0).value == side;
        });
        if (tiled == tiledRows.end()) {
            continue;
        }
        const VariantRequest request{
            .family = rivals.family, .params = "n=" + side, .gpus = {naive.gpu}, .conditions = naive.conditions};
        const Choice choice = adviseVariant(empty, request).gpus.at(0).choices.at(0);
        const bool picksTiled = choice.best()->name == rivals.tiled;
        const double predicted = std::pow(1 + choice.margin.value(), picksTiled ? 1 : -1);
        const double measured = naive.time / tiled->time;
        const bool near = std::abs(predicted / measured - 1) <= tolerance;
        ++score.cases;
        score.near += near ? 1 : 0;
        score.called += choice.tooClose() ? 0 : 1;
        score.calledRightly += !choice.tooClose() && picksTiled == (measured > 1) ? 1 : 0;
        fmt::print("{:<10} {:<12} n={:<5} measured {:.2f}  predicted {:.2f}{}{}\n", rivals.family,
                   shortGpuName(naive.gpu), side, measured, predicted, near ? "" : "  missed",
                   choice.tooClose() ? "  too close to call" : "");
    }
}

} // namespace

int main(int argc, char** argv)
{
    constexpr int skipped = 77;
    try {
        if (argc != 2) {
            throw UsageError("usage: variant_accuracy STUDY_FOLDER");
        }
        if (!std::filesystem::exists(argv[1])) {
            fmt::print("{} does not hold the study's files.\n", argv[1]);
            return skipped;
        }
        const QTemporaryDir folder;
        Workspace study(folder.filePath("study.kcw").toStdString());
        Workspace empty(folder.filePath("empty.kcw").toStdString());
        addDataSet(study, {.name = "study", .from = argv[1]});
        SpeedUpScore score;
        scoreRivals(study, empty, {"matmul", "matmul_naive", "matmul_tiled"}, score);
        scoreRivals(study, empty, {"transpose", "naive_transpose", "shared_transpose"}, score);
        fmt::print("{} of {} within 25%. Of the {} that were not too close to call, {} name the faster kernel.\n",
                   score.near, score.cases, score.called, score.calledRightly);
        return score.cases > 0 && 4 * score.near >= 3 * score.cases ? 0 : 1;
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
}
