#include "core/analysis/evaluation/replication.h"

#include <algorithm>

namespace kc {
namespace {

/// What the study holds out.
constexpr std::string_view studysNewGpu = "NVIDIA TITAN V";
constexpr auto studysNewKernels =
    std::to_array<std::string_view>({"matmul_tiled", "shared_transpose", "atomic_hotspot", "vector_add_divergent"});

constexpr std::size_t pairRehearsals = 2;

double threadsOf(const Run& run)
{
    return run.row->launch.block.value_or(Dim3()).volume();
}

bool sameConfiguration(const Run& a, const Run& b)
{
    return a.configuration == b.configuration && threadsOf(a) == threadsOf(b);
}

/// All of a pair's attributes come from its source.
Example pairOf(const Run& source, const Run& target)
{
    Question question{*source.row, target.gpu};
    question.subject.gpu = target.gpu->name;
    question.sources = {{&source, source.row->work, source.row->launch, 1, gapsBetween(*source.gpu, *target.gpu)}};
    return {std::move(question), &target};
}

std::vector<Example> pairsAmong(std::span<const Run* const> runs)
{
    std::vector<Example> pairs;
    for (const Run* source : runs) {
        for (const Run* target : runs) {
            if (source->gpu != target->gpu && sameConfiguration(*source, *target)) {
                pairs.push_back(pairOf(*source, *target));
            }
        }
    }
    return pairs;
}

/// Among the configurations that have a pair. Ties go to the last by its text.
const Run& largestWorkingSet(std::span<const Example> pairs)
{
    const auto rank = [](const Example& pair) {
        return std::pair(pair.question.subject.work.workingSet.value_or(0), pair.answer->configuration);
    };
    return *std::ranges::max_element(pairs, {}, rank)->answer;
}

bool isHeldOut(const Example& pair, Experiment experiment, const Run& largest)
{
    switch (experiment) {
    case Experiment::NewGpu:
        return pair.answer->gpu->name == studysNewGpu;
    case Experiment::NewSize:
        return sameConfiguration(*pair.answer, largest);
    default:
        return std::ranges::count(studysNewKernels, pair.answer->row->kernel.name) > 0;
    }
}

/// The pairs are in order of their kernels, which take turns in being held out.
ValidationFold rehearsalOf(const std::vector<Example>& pairs, std::size_t fold)
{
    ValidationFold rehearsal;
    std::size_t kernel = 0;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        kernel += i > 0 && pairs[i].answer->row->kernel != pairs[i - 1].answer->row->kernel ? 1 : 0;
        (kernel % pairRehearsals == fold ? rehearsal.test : rehearsal.training).push_back(pairs[i]);
    }
    return rehearsal;
}

} // namespace

std::vector<Outcome> replicate(const Corpus& corpus, Experiment experiment, std::span<const ModelKind> models,
                               std::uint32_t seed, const Progress& progress)
{
    TrainingPlan plan;
    std::vector<Example> test;
    for (const auto runs : byKernel(corpus.runs())) {
        const std::vector<Example> pairs = pairsAmong(runs);
        for (const Example& pair : pairs) {
            (isHeldOut(pair, experiment, largestWorkingSet(pairs)) ? test : plan.examples).push_back(pair);
        }
    }
    for (std::size_t fold = 0; fold < pairRehearsals; ++fold) {
        plan.validationFolds.emplace_back([&, fold](const Progress&) { return rehearsalOf(plan.examples, fold); });
    }
    return outcomesOf(experiment, TrainedModel::train(models, plan, seed, progress), test);
}

} // namespace kc
