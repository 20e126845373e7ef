#include "core/base/error.h"
#include "core/base/text.h"
#include "core/jobs/advise/families.h"
#include "core/jobs/advise/variant.h"
#include "widgets/views/advice_view.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc::ui {
namespace {

constexpr std::array variantLines{Shape::Line, Shape::DashedLine, Shape::DottedLine};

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
    };
    std::vector<Row> rows;
    for (const GpuVariants& gpu : advice.gpus) {
        for (std::size_t i = 0; i < advice.sizes.size(); ++i) {
            rows.push_back(
                {gpu.gpu, advice.byScale ? "scale=" + formatNumber(advice.sizes[i]) : gpu.params[i], gpu.choices[i]});
        }
    }
    TableOf<Row> table("Fastest", std::move(rows));
    table.add("GPU", Unit::Text, [](const Row& row) { return shortGpuName(row.gpu); });
    table.add("Size", Unit::Text, &Row::params);
    table.add("Fastest", Unit::Text, [](const Row& row) { return row.choice.best() ? row.choice.best()->name : ""; });
    table.add("Time", Unit::Time, [](const Row& row) { return row.choice.timeOf(row.choice.ranking.front()); });
    table.add("Margin", Unit::Percent,
              [](const Row& row) { return row.choice.margin ? 100 * *row.choice.margin : Value(); });
    table.add("Basis", Unit::Text, [](const Row& row) { return describeBasis(row.choice); });
    table.add("Reason", Unit::Text, [](const Row& row) { return row.choice.reason; });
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
    table.add("Bytes moved", Unit::Bytes, &VariantCost::bytes);
    table.add("Bytes saved", Unit::Bytes, saved(&VariantCost::bytes));
    table.add("L2 traffic", Unit::Bytes, &VariantCost::l2Bytes);
    table.add("DRAM traffic", Unit::Bytes, &VariantCost::dramBytes);
    table.add("Registers", Unit::Count, &VariantCost::registers);
    table.add(
        "Occupancy", Unit::Percent,
        [](const VariantCost& cost) { return cost.occupancy ? 100 * *cost.occupancy : Value(); }, 100);
    return table;
}

AdviceView noVariantView(const std::string& why)
{
    return {{"There is nothing to choose between", why},
            {{"Each variant", why}, {"Speed-up", why}},
            {{"Fastest", why}, {"Crossovers", why}, {"Costs", why}}};
}

} // namespace

AdviceView variantView(const Scene& scene, VariantRequest request, Job& job)
{
    const Selection& selection = scene.selection;
    request.gpus = selection.gpus;
    request.model = selection.model;
    request.conditions.cache = selection.cache;
    for (const KernelId& kernel : request.family.empty() ? selection.kernels : std::vector<KernelId>()) {
        if (kernel != KernelId() && request.kernels.size() < Scene::mostKernels) {
            request.kernels.push_back(kernel.path());
        }
    }
    if (request.gpus.empty() || (request.family.empty() && request.kernels.size() < 2)) {
        return noVariantView(request.gpus.empty() ? tickAGpu : "Tick two kernels or more that do the same work.");
    }
    VariantAdvice advice;
    try {
        advice = adviseVariant(job.workspace(), request, job.progress());
    } catch (const Error& error) {
        return noVariantView(error.what());
    }
    const auto found = std::ranges::find(advice.gpus, selection.gpu, &GpuVariants::gpu);
    const GpuVariants& gpu = found == advice.gpus.end() ? advice.gpus.front() : *found;
    AdviceView view{{describeVerdict(gpu.choices.back()),
                     fmt::format("On {}{}{}. {} {}", shortGpuName(gpu.gpu), gpu.params.back().empty() ? "" : " at ",
                                 gpu.params.back(), gpu.choices.back().reason, join(advice.notes, " ")),
                     advice.simulated},
                    {variantTimesFigure(advice, gpu, selection.inkOf(gpu.gpu)), variantGainFigure(advice, selection)},
                    {variantChoicesTable(advice, selection), variantCrossoversTable(advice), variantCostsTable(gpu)},
                    dispatchHeader(advice)};
    for (Table& table : view.tables) {
        table.simulated = advice.simulated;
    }
    return view;
}

} // namespace kc::ui
