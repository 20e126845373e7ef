#include "core/present/advice/launch.h"

#include "core/base/text.h"
#include "core/present/advice/choice.h"
#include "core/present/json/advice.h"
#include "core/present/predict/predictions.h"

#include <fmt/core.h>

namespace kc {
namespace {

Figure candidatesFigure(const LaunchAdvice& advice, Ink ink)
{
    constexpr std::size_t mostBars = 12;
    Figure figure{.title = "The fastest candidates on " + shortGpuName(advice.gpu),
                  .x = {.label = "Time", .unit = Unit::Time, .from = 0}};
    for (const RankedCandidate& candidate :
         std::span(advice.ranking).first(std::min(mostBars, advice.ranking.size()))) {
        const auto row = static_cast<double>(figure.y.categories.size());
        const Prediction& prediction = candidate.prediction;
        figure.y.categories.push_back(candidate.name);
        figure.seriesFor("Predicted", Shape::Bars, ink)
            .marks.push_back({prediction.estimate->time, row, formatTime(prediction.estimate->time),
                              candidate.name + "\nPredicted " + describe(*prediction.estimate)});
        if (prediction.measured) {
            figure.seriesFor("Measured", Shape::Diamonds, textInk)
                .marks.push_back({*prediction.measured, row, "", "Measured " + formatTime(*prediction.measured)});
        }
    }
    for (const Series& series : figure.series) {
        figure.legend.push_back({series.name, series.shape, series.ink});
    }
    return figure;
}

Table candidatesTable(const LaunchAdvice& advice)
{
    using Row = RankedCandidate;
    TableOf<Row> table("Ranking", advice.ranking);
    table.add("Candidate", Unit::Text, &Row::name);
    table.add("Grid", Unit::Text, [](const Row& row) { return formatDim3(row.grid); });
    table.add("Predicted", Unit::Time, [](const Row& row) { return row.prediction.estimate->time; });
    table.add("Measured", Unit::Time, [](const Row& row) { return row.prediction.measured; });
    table.add("Registers", Unit::Count, [](const Row& row) { return row.prediction.subject.launch.registers; });
    table.add("Occupancy", Unit::Percent, [](const Row& row) { return 100 * row.occupancy; }, 100);
    table.add("Limited by", Unit::Text, [](const Row& row) { return limitOf(row.prediction.bound); });
    table.add("Doubts", Unit::Text, [](const Row& row) { return join(row.doubts, " "); });
    table.dimmed = [shortlisted = advice.shortlist().size()](std::size_t row) { return row >= shortlisted; };
    return table;
}

Table discardedTable(const LaunchAdvice& advice)
{
    TableOf<Candidate> table("Discarded", advice.discarded);
    table.whenEmpty = "Every candidate compiles and launches.";
    table.add("Candidate", Unit::Text, &Candidate::name);
    table.add("Why", Unit::Text, shortReason);
    return table;
}

} // namespace

AdviceView launchView(const LaunchAdvice& advice, const Selection& selection)
{
    return {{describeVerdict(advice.choice), describeSearch(advice) + " " + advice.choice.reason, false, advice.notes},
            {candidatesFigure(advice, selection.inkOf(advice.gpu))},
            {candidatesTable(advice), discardedTable(advice)},
            shortlistJson(advice)};
}

AdviceView noLaunchView()
{
    const std::string howToFill = "Open a file, give the values to try, and press Rank.";
    return {{"Find the best block shape and macros for your kernel",
             "Each combination is compiled, interpreted and predicted for the GPU in focus."},
            {{"The fastest candidates", howToFill}},
            {{"Ranking", howToFill}, {"Discarded", howToFill}}};
}

std::string describeSearch(const LaunchAdvice& advice)
{
    const std::size_t close = advice.choice.contenders;
    return fmt::format("{} ranked for {}, and {} discarded.{}", counted(advice.ranking.size(), "candidate"),
                       shortGpuName(advice.gpu), advice.discarded.size(),
                       close > 1 ? fmt::format(" The first {} are too close to call.", close) : "");
}

} // namespace kc
