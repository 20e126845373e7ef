#include "core/base/error.h"
#include "core/jobs/advise/launch.h"
#include "core/jobs/measure/bench/tasks.h"
#include "core/jobs/measure/usable_gpu.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

RankedCandidate& candidateNamed(LaunchAdvice& advice, const std::string& name)
{
    const auto found = std::ranges::find(advice.ranking, name, &Candidate::name);
    if (found == advice.ranking.end()) {
        throw Error(fmt::format(R"(The runner reported on "{}", which it was not given.)", name));
    }
    return *found;
}

runner::Plan planForShortlist(LaunchAdvice& advice, int ordinal, const Progress& progress)
{
    runner::Plan plan{.devices = {ordinal}, .timing = {.batches = advice.request.conditions.cache == CacheState::Warm}};
    for (std::size_t i = 0; i < advice.shortlist().size(); ++i) {
        RankedCandidate& candidate = advice.ranking[i];
        try {
            plan.tasks.push_back(
                planTask({advice.request.source.path.filename(), advice.request.kernel, candidate.name},
                         planOf(advice.request, candidate), true,
                         progress.part("Working out what to expect", i, advice.shortlist().size())));
        } catch (const Error& error) {
            candidate.discarded = error.what();
        }
    }
    return plan;
}

/// What most of them compute is taken to be right. Without a majority none is discarded, and all are doubted.
void compareOutputs(LaunchAdvice& advice, std::span<const runner::Result> results)
{
    const auto allies = [&](const runner::Result& one) {
        return std::ranges::count_if(results,
                                     [&](const runner::Result& other) { return !findDisagreement(one, other); });
    };
    const runner::Result& usual = *std::ranges::max_element(results, {}, allies);
    const bool hasMajority = 2 * allies(usual) > std::ssize(results);
    for (const runner::Result& result : results) {
        RankedCandidate& candidate = candidateNamed(advice, result.task.params);
        const std::optional<std::string> difference = findDisagreement(usual, result);
        candidate.outputAgrees = hasMajority && !difference;
        if (!hasMajority) {
            candidate.doubts.emplace_back("Its output differs from that of others.");
        } else if (difference) {
            candidate.discarded = fmt::format("Its output differs from that of {}. {}", usual.task.params, *difference);
        }
    }
    advice.notes.push_back(
        hasMajority ? fmt::format("The outputs of {} of the {} that were timed agree.", allies(usual), results.size())
                    : "The outputs do not agree, so at most some of these candidates are right.");
}

} // namespace

void measureShortlist(LaunchAdvice& advice, const UsableGpu& gpu, const Progress& progress)
{
    const runner::Plan plan = planForShortlist(advice, gpu.ordinal, progress.between(0, 0.3));
    std::vector<runner::Result> results;
    const auto take = [&](std::size_t, const runner::Event& event) {
        if (const auto* const result = std::get_if<runner::Result>(&event)) {
            candidateNamed(advice, result->task.params).prediction.measured = result->warm.value_or(result->cold).mean;
            results.push_back(*result);
        } else if (const auto* const failure = std::get_if<runner::Failure>(&event)) {
            candidateNamed(advice, failure->task.params).discarded = "It failed on the GPU: " + failure->message;
        } else if (const auto* const unusable = std::get_if<runner::Unusable>(&event)) {
            advice.notes.push_back("Not measured: " + unusable->message);
        }
        progress.between(0.3, 1).part("Measuring", results.size(), plan.tasks.size() + 1);
    };
    runOnGpus(advice.request.launchers, plan, take, progress);
    if (results.size() > 1) {
        compareOutputs(advice, results);
    }
}

} // namespace kc
