#include "core/present/advice/variant.h"

#include "core/base/text.h"
#include "core/jobs/advise/families.h"
#include "core/present/advice/choice.h"
#include "core/present/advice/dispatch_header.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

constexpr std::array variantLines{Shape::Line, Shape::DashedLine, Shape::DottedLine};

std::string describeAxis(const VariantAdvice& advice)
{
    return advice.axis.empty() ? "size" : join(advice.axis, " × ");
}

std::string describeCrossovers(const GpuVariants& gpu)
{
    if (gpu.crossovers.empty()) {
        const auto timed = std::ranges::find_if(gpu.choices, &Choice::best);
        return timed == gpu.choices.end() ? "none has a time" : timed->best()->name + " throughout";
    }
    std::string text = gpu.crossovers.front().below;
    for (const Crossover& crossover : gpu.crossovers) {
        const double rounded = parseNumber(fmt::format("{:.3g}", crossover.size)).value_or(0);
        text += fmt::format(", then {} from {}{}", crossover.above, formatNumber(rounded),
                            crossover.tooClose ? " (too close to call)" : "");
    }
    return text;
}

std::string describePaddleRule()
{
    return fmt::format("{}, then {} above {}", paddleChoice(0), paddleChoice(2 * paddleGatherScale), paddleGatherScale);
}

Axis variantSizeAxis(const VariantAdvice& advice)
{
    return {.label = advice.byScale ? "Scale (output width / input width)" : "Size: " + describeAxis(advice),
            .logarithmic = true};
}

std::optional<Microseconds> timeOfVariant(const Choice& choice, const std::string& name)
{
    return choice.timeOf(*std::ranges::find(choice.ranking, name, &Alternative::name));
}

/// A line across all of the figure's marks, at one size.
void addUpright(Figure& figure, const std::string& name, double size, Shape shape, Ink ink)
{
    std::vector<double> heights;
    for (const Series& series : figure.series) {
        std::ranges::transform(series.marks, std::back_inserter(heights), &Mark::y);
    }
    if (!heights.empty()) {
        const auto [low, high] = std::ranges::minmax(heights);
        figure.series.push_back({name, shape, ink, {{size, low, "", name}, {size, high, "", name}}, true});
    }
}

void addPaddleRule(Figure& figure, const VariantAdvice& advice)
{
    if (advice.byScale) {
        const std::string name = "PaddlePaddle gathers above this";
        addUpright(figure, name, paddleGatherScale, Shape::DashedLine, warningInk);
        figure.legend.push_back({name, Shape::DashedLine, warningInk});
    }
}

Figure variantTimesFigure(const VariantAdvice& advice, const GpuVariants& gpu, Ink gpuInk)
{
    Figure figure{.title = "Each variant on " + shortGpuName(gpu.gpu),
                  .simulated = advice.simulated,
                  .x = variantSizeAxis(advice),
                  .y = {.label = "Time", .unit = Unit::Time, .logarithmic = true}};
    for (std::size_t variant = 0; variant < advice.variants.size(); ++variant) {
        const std::string& name = advice.variants[variant];
        const Shape shape = advice.sizes.size() > 1 ? variantLines.at(variant % variantLines.size()) : Shape::Rings;
        const Ink ink = variant < variantLines.size() ? gpuInk : textInk;
        for (std::size_t i = 0; i < advice.sizes.size(); ++i) {
            if (const std::optional<Microseconds> time = timeOfVariant(gpu.choices[i], name)) {
                const std::string tip =
                    fmt::format("{}\n{}\n{} {}", name, gpu.params[i], formatTime(*time), gpu.choices[i].basis());
                figure.seriesFor(name, shape, ink)
                    .marks.push_back({advice.sizes[i], *time, shape == Shape::Rings ? name : "", tip});
            }
        }
        figure.legend.push_back({name, shape, ink});
    }
    for (const Crossover& crossover : gpu.crossovers) {
        addUpright(figure, crossover.above + " overtakes " + crossover.below, crossover.size, Shape::Line, mutedInk);
    }
    if (!gpu.crossovers.empty()) {
        figure.legend.push_back({"Crossover", Shape::Line, mutedInk});
    }
    addPaddleRule(figure, advice);
    return figure;
}

Figure variantGainFigure(const VariantAdvice& advice, const Selection& selection)
{
    const std::string& plainest = advice.variants.front();
    Figure figure{.title = fmt::format("{} over {}",
                                       advice.variants.size() == 2 ? advice.variants.back() : "The best other variant",
                                       plainest),
                  .simulated = advice.simulated,
                  .x = variantSizeAxis(advice),
                  .y = {.label = "Speed-up", .unit = Unit::Factor, .logarithmic = true}};
    for (const GpuVariants& gpu : advice.gpus) {
        const std::string name = shortGpuName(gpu.gpu);
        const Ink ink = selection.inkOf(gpu.gpu);
        for (std::size_t i = 0; i < advice.sizes.size(); ++i) {
            const Choice& choice = gpu.choices[i];
            const Alternative& other = choice.ranking.at(choice.ranking.front().name == plainest ? 1 : 0);
            if (const auto base = timeOfVariant(choice, plainest); base && choice.timeOf(other)) {
                const Mark mark{advice.sizes[i],
                                *base / *choice.timeOf(other),
                                "",
                                fmt::format("{}\n{}\n{}", name, gpu.params[i], describeVerdict(choice)),
                                {gpu.gpu}};
                figure.seriesFor(name, Shape::Line, ink).marks.push_back(mark);
                figure
                    .seriesFor(fmt::format("{}, {}", name, choice.basis()),
                               choice.measured ? Shape::Dots : Shape::Rings, ink)
                    .marks.push_back(mark);
            }
        }
        figure.legend.push_back({name, Shape::Cells, ink});
    }
    figure.series.push_back(
        {"Equal", Shape::DottedLine, mutedInk, {{advice.sizes.front(), 1}, {advice.sizes.back(), 1}}});
    figure.legend.insert(figure.legend.begin(),
                         {{"Predicted", Shape::Rings, textInk}, {"Measured", Shape::Dots, textInk}});
    addPaddleRule(figure, advice);
    return figure;
}

Table variantChoicesTable(const VariantAdvice& advice, const Selection& selection)
{
    struct Row {
        std::string gpu;
        std::string params;
        Choice choice;
        double size;
    };
    std::vector<Row> rows;
    for (const GpuVariants& gpu : advice.gpus) {
        for (std::size_t i = 0; i < advice.sizes.size(); ++i) {
            rows.push_back({gpu.gpu, advice.byScale ? "scale=" + formatNumber(advice.sizes[i]) : gpu.params[i],
                            gpu.choices[i], advice.sizes[i]});
        }
    }
    TableOf<Row> table("Fastest", std::move(rows));
    table.add("GPU", Unit::Text, [](const Row& row) { return shortGpuName(row.gpu); });
    table.add("Size", Unit::Text, &Row::params);
    table.add("Fastest", Unit::Text, [](const Row& row) { return row.choice.best() ? row.choice.best()->name : ""; });
    table.add("Time", Unit::Time, [](const Row& row) { return row.choice.timeOf(row.choice.ranking.front()); });
    table.add("Next", Unit::Text, [](const Row& row) { return row.choice.margin ? row.choice.ranking[1].name : ""; });
    table.add("Margin", Unit::Percent, [](const Row& row) { return percentOf(row.choice.margin); });
    table.add("Basis", Unit::Text, [](const Row& row) { return describeBasis(row.choice); });
    if (advice.byScale) {
        table.add("PaddlePaddle", Unit::Text, [](const Row& row) { return paddleChoice(row.size); });
    }
    table.addFor(Room::Window, "Reason", Unit::Text, [](const Row& row) { return row.choice.reason; });
    table.target = table.byRow([](const Row& row) { return Target{row.gpu}; });
    table.ink = table.byRow([selection](const Row& row) { return selection.inkOf(row.gpu); });
    return table;
}

Table variantCrossoversTable(const VariantAdvice& advice)
{
    using Line = std::pair<std::string, std::string>;
    std::vector<Line> lines;
    lines.reserve(advice.gpus.size() + 1);
    for (const GpuVariants& gpu : advice.gpus) {
        lines.emplace_back(shortGpuName(gpu.gpu), describeCrossovers(gpu));
    }
    if (advice.byScale) {
        lines.emplace_back("PaddlePaddle's rule", describePaddleRule());
    }
    TableOf<Line> table("Crossovers", std::move(lines));
    table.add("GPU", Unit::Text, &Line::first);
    table.add("Fastest as " + describeAxis(advice) + " grows", Unit::Text, &Line::second);
    return table;
}

Table variantCostsTable(const GpuVariants& gpu)
{
    TableOf<VariantCost> table(fmt::format("Costs on {} at {}", shortGpuName(gpu.gpu), gpu.params.back()),
                               gpu.costs.back());
    const auto saved = [plainest = gpu.costs.back().front()](std::optional<double> VariantCost::* amount) {
        return [=](const VariantCost& cost) {
            return cost.*amount && plainest.*amount ? *(plainest.*amount) - *(cost.*amount) : Value();
        };
    };
    table.add("Variant", Unit::Text, &VariantCost::name);
    table.add("Launches", Unit::Count, &VariantCost::launches);
    table.add("Launches saved", Unit::Count, saved(&VariantCost::launches));
    table.add("Bytes moved", Unit::Memory, &VariantCost::bytes);
    table.add("Bytes saved", Unit::Memory, saved(&VariantCost::bytes));
    table.add("L2 traffic", Unit::Memory, &VariantCost::l2Bytes);
    table.add("DRAM traffic", Unit::Memory, &VariantCost::dramBytes);
    table.add("Registers", Unit::Count, &VariantCost::registers);
    table.add("Occupancy", Unit::Percent, [](const VariantCost& cost) { return percentOf(cost.occupancy); }, 100);
    return table;
}

} // namespace

AdviceView variantView(const VariantAdvice& advice, const Selection& selection)
{
    const auto found = std::ranges::find(advice.gpus, selection.gpu, &GpuVariants::gpu);
    const GpuVariants& gpu = found == advice.gpus.end() ? advice.gpus.front() : *found;
    AdviceView view{{describeVerdict(gpu.choices.back()),
                     fmt::format("On {}{}{}. {}", shortGpuName(gpu.gpu), gpu.params.back().empty() ? "" : " at ",
                                 gpu.params.back(), gpu.choices.back().reason),
                     advice.simulated, advice.notes},
                    {variantTimesFigure(advice, gpu, selection.inkOf(gpu.gpu)), variantGainFigure(advice, selection)},
                    {variantChoicesTable(advice, selection), variantCrossoversTable(advice), variantCostsTable(gpu)},
                    dispatchHeader(advice)};
    for (Table& table : view.tables) {
        table.simulated = advice.simulated;
    }
    return view;
}

AdviceView noVariantView(const std::string& why)
{
    return {{"There is nothing to choose between", why},
            {{"Each variant", why}, {"Speed-up", why}},
            {{"Fastest", why}, {"Crossovers", why}, {"Costs", why}}};
}

} // namespace kc
