#include "core/present/models/scores.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {

Table scoreTable(std::string title, const std::vector<Score>& lines, Grouping grouping, bool ofOneModel)
{
    const auto metric = [](auto field) { return [field](const Score& row) { return row.metrics.*field; }; };
    TableOf<Score> table(std::move(title), lines);
    if (!ofOneModel) {
        table.add("Experiment", Unit::Text, [](const Score& row) { return nameOf(row.experiment); });
        table.add("Model", Unit::Text, &Score::model);
    }
    if (grouping != Grouping::Overall) {
        constexpr Per<Grouping, const char*> headings{{"", "GPU", "Kernel", "Source and target"}};
        table.add(headings[grouping], Unit::Text, &Score::group);
    }
    table.add("Rows", Unit::Count, metric(&Metrics::n));
    table.add("MAPE", Unit::Percent, metric(&Metrics::mape), 100);
    table.add("Median", Unit::Percent, metric(&Metrics::median));
    table.add("Bias", Unit::Factor, metric(&Metrics::medianRatio));
    table.addFor(Room::Terminal, "±10%", Unit::Percent, metric(&Metrics::within10));
    table.add("±25%", Unit::Percent, metric(&Metrics::within25));
    table.addFor(Room::Terminal, "±50%", Unit::Percent, metric(&Metrics::within50));
    table.addFor(Room::Terminal, "MAE", Unit::Time, metric(&Metrics::mae));
    table.addFor(Room::Terminal, "RMSE", Unit::Time, metric(&Metrics::rmse));
    table.add("In interval", Unit::Percent, metric(&Metrics::coverage));
    table.add("Unanswered", Unit::Count, metric(&Metrics::unanswered));
    return table;
}

Table runComparison(const ScoredRun& run, const std::optional<ScoredRun>& other)
{
    TableOf<Score> table("Evaluations", run.second);
    table.simulated = run.first.simulated || (other && other->first.simulated);
    table.add("Experiment", Unit::Text, [](const Score& row) { return nameOf(row.experiment); });
    table.add("Model", Unit::Text, &Score::model);
    table.add("Rows", Unit::Count, [](const Score& row) { return row.metrics.n; });
    table.add(
        fmt::format("MAPE, run {}", run.first.id), Unit::Percent, [](const Score& row) { return row.metrics.mape; },
        100);
    if (other) {
        const auto counterpart = [lines = other->second](const Score& row) {
            const auto found = std::ranges::find_if(
                lines, [&](const Score& line) { return line.experiment == row.experiment && line.model == row.model; });
            return found == lines.end() ? Value() : found->metrics.mape;
        };
        table.add(fmt::format("MAPE, run {}", other->first.id), Unit::Percent, counterpart, 100);
    }
    return table;
}

std::string runLabel(const EvaluationRun& run)
{
    return labelled(
        fmt::format("{} {}, {}", run.replication ? "Replication" : "Run", run.id, displayDate(run.createdAt)),
        run.simulated);
}

} // namespace kc
