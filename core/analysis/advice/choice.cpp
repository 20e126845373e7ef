#include "core/analysis/advice/choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

bool isTooCloseToBest(const Choice& choice, const Alternative& other)
{
    const Alternative& best = choice.ranking.front();
    const double margin = *choice.timeOf(other) / *choice.timeOf(best) - 1;
    if (choice.measured) {
        return margin < leastMeasuredMargin;
    }
    const bool intervalsApart = best.prediction.estimate->high < other.prediction.estimate->low;
    return margin < (intervalsApart ? leastMeasuredMargin : leastPredictedMargin);
}

/// Names the resource on which the model has the runner-up lose the most.
std::string explainLead(const Alternative& best, const Alternative& second)
{
    const auto& ofBest = best.prediction.timeByResource;
    const auto& ofSecond = second.prediction.timeByResource;
    const Resource widest = std::ranges::max(valuesOf<Resource>(), {}, [&](Resource resource) {
        // Resources overlap, so a saving on one that is idle anyway gains nothing.
        return std::pow(ofSecond[resource], 2) - std::pow(ofBest[resource], 2);
    });
    const std::string limit =
        best.prediction.bound ? fmt::format(" The best is limited by {}.", describe(*best.prediction.bound)) : "";
    if (formatTime(ofSecond[widest]) == formatTime(ofBest[widest]) || ofSecond[widest] < ofBest[widest]) {
        return "The model sees no resource that sets them apart." + limit;
    }
    return fmt::format("By the model, the best needs {} of {} and the runner-up {}.{}", formatTime(ofBest[widest]),
                       describe(widest), formatTime(ofSecond[widest]), limit);
}

std::optional<Microseconds> timeOfNamed(const Choice& choice, const std::string& name)
{
    const auto found = std::ranges::find(choice.ranking, name, &Alternative::name);
    return found == choice.ranking.end() ? std::nullopt : choice.timeOf(*found);
}

} // namespace

std::optional<Microseconds> Choice::timeOf(const Alternative& alternative) const
{
    const Prediction& prediction = alternative.prediction;
    if (!prediction.estimate) {
        return std::nullopt;
    }
    return measured ? prediction.measured : prediction.estimate->time;
}

Choice chooseAmong(std::vector<Alternative> alternatives)
{
    Choice choice{std::move(alternatives)};
    const auto cannotRun = std::ranges::stable_partition(
        choice.ranking, [](const Alternative& e) { return e.prediction.estimate.has_value(); });
    const std::span timed(choice.ranking.begin(), cannotRun.begin());
    if (timed.empty()) {
        choice.reason = choice.ranking.empty() ? "There is no candidate." : choice.ranking.front().prediction.reason;
        return choice;
    }
    choice.measured =
        std::ranges::all_of(timed, [](const Alternative& e) { return e.prediction.measured.has_value(); });
    std::ranges::stable_sort(timed, {}, [&](const Alternative& alternative) { return *choice.timeOf(alternative); });
    choice.contenders = static_cast<std::size_t>(std::ranges::count_if(
        timed, [&](const Alternative& alternative) { return isTooCloseToBest(choice, alternative); }));
    if (timed.size() > 1) {
        choice.margin = *choice.timeOf(timed[1]) / *choice.timeOf(timed[0]) - 1;
        choice.reason = explainLead(timed[0], timed[1]);
    } else if (!cannotRun.empty()) {
        choice.reason = fmt::format("{} has no time. {}", cannotRun.front().name, cannotRun.front().prediction.reason);
    }
    return choice;
}

std::vector<Crossover> findCrossovers(std::span<const double> sizes, std::span<const Choice> choices)
{
    std::vector<Crossover> crossovers;
    const Choice* before = nullptr;
    double from = 0;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        const Choice& after = choices[i];
        if (!after.best()) {
            continue;
        }
        if (before && before->best()->name != after.best()->name) {
            Crossover crossover{sizes[i], before->best()->name, after.best()->name,
                                before->tooClose() && after.tooClose()};
            const std::optional<Microseconds> riser = timeOfNamed(*before, crossover.above);
            const std::optional<Microseconds> faller = timeOfNamed(after, crossover.below);
            const double lag = riser ? std::log(*riser / *before->timeOf(*before->best())) : 0;
            const double lead = faller ? std::log(*faller / *after.timeOf(*after.best())) : 0;
            if (!faller) {
                crossover.size = std::nextafter(from, sizes[i]); // it is known to run no further
            } else if (riser && lag + lead > 0) {
                crossover.size = from * std::pow(sizes[i] / from, lag / (lag + lead));
            }
            crossovers.push_back(std::move(crossover));
        }
        before = &after;
        from = sizes[i];
    }
    return crossovers;
}

} // namespace kc
