#include "core/present/predict/occupancy.h"

#include "core/present/predict/predictions.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

struct SettingAxis {
    BlockSetting setting;
    const char* name;
    const char* label;
    double unit; ///< what one on the axis stands for
};

constexpr std::array settingAxes{
    SettingAxis{&BlockDemand::threads, "block size", "Threads a block", 1},
    SettingAxis{&BlockDemand::registers, "registers", "Registers a thread", 1},
    SettingAxis{&BlockDemand::smemBytes, "shared memory", "Shared memory a block (KiB)", kibibyte},
};

constexpr Per<Limiter, std::string_view> limiterLabels{{"warp slots", "registers", "shared memory", "block slots"}};

std::string describeLimit(const BlockOccupancy& occupancy)
{
    if (occupancy.obstacle) {
        return "It " + *occupancy.obstacle + ".";
    }
    std::string limiters;
    for (const Limiter limiter : occupancy.limiters()) {
        limiters.append(limiters.empty() ? "" : " and ").append(limiterLabels[limiter]);
    }
    return fmt::format("An SM holds {} of {} threads, limited by {}.", countOfThings(occupancy.blocksPerSm, "block"),
                       occupancy.block.threads, limiters);
}

std::string blockTip(const BlockOccupancy& occupancy)
{
    const BlockDemand& block = occupancy.block;
    return fmt::format("{} threads, {} registers, {} shared\n{}", block.threads, block.registers,
                       formatBytes(block.smemBytes), describe(occupancy));
}

Figure occupancyHeatmap(std::string title, bool byLimiter)
{
    Figure figure{.title = std::move(title), .legend = {{"Cannot launch", Shape::HatchedCells, mutedInk}}};
    if (!byLimiter) {
        figure.ramp = Ramp{"Occupancy"};
        return figure;
    }
    for (const Limiter limiter : valuesOf<Limiter>()) {
        figure.legend.push_back({std::string(limiterLabels[limiter]), Shape::Cells, seriesInk(indexOf(limiter))});
    }
    return figure;
}

void addOccupancyCell(Figure& figure, Mark mark, const BlockOccupancy& occupancy)
{
    mark.tip += blockTip(occupancy);
    if (occupancy.blocksPerSm == 0) {
        figure.seriesFor("Cannot launch", Shape::HatchedCells, mutedInk).marks.push_back(std::move(mark));
        return;
    }
    const Limiter limiter = occupancy.limiters().front();
    mark.level = 100 * occupancy.fraction;
    mark.label = fmt::format("{:.0f}%", *mark.level);
    figure.seriesFor("Limited by " + std::string(limiterLabels[limiter]), Shape::Cells, seriesInk(indexOf(limiter)))
        .marks.push_back(std::move(mark));
}

/// The cell that a value falls in: allocation rounds up.
double cellOf(const std::vector<int>& steps, int value)
{
    return static_cast<double>(std::min(std::ranges::lower_bound(steps, value), steps.end() - 1) - steps.begin());
}

Figure occupancyMap(const OccupancyMap& map, const BlockOccupancy& own, const SettingAxis& axis, bool byLimiter)
{
    const auto markOf = [&](const BlockDemand& block) {
        return Mark{cellOf(map.sizes, block.threads),
                    static_cast<double>(map.steps.size() - 1) - cellOf(map.steps, block.*axis.setting)};
    };
    Figure figure = occupancyHeatmap(fmt::format("Block size × {}", axis.name), byLimiter);
    figure.x = {.label = settingAxes.front().label, .numbered = true};
    figure.y = {.label = axis.label, .numbered = true};
    for (const int size : map.sizes) {
        figure.x.categories.push_back(std::to_string(size));
    }
    for (const int step : map.steps) {
        figure.y.categories.insert(figure.y.categories.begin(), display(step / axis.unit, Unit::Count));
    }
    for (const BlockOccupancy& cell : map.cells) {
        addOccupancyCell(figure, markOf(cell.block), cell);
    }
    Mark here = markOf(own.block);
    here.tip = blockTip(own);
    figure.series.push_back({"This kernel", Shape::Diamonds, textInk, {here}});
    figure.legend.insert(figure.legend.begin(), {"This kernel", Shape::Diamonds, textInk});
    return figure;
}

Figure occupancyCurve(std::span<const BlockOccupancy> points, const BlockOccupancy& own, const SettingAxis& axis,
                      Ink ink)
{
    const auto markOf = [&](const BlockOccupancy& point) {
        return Mark{point.block.*axis.setting / axis.unit, 100 * point.fraction, "", blockTip(point)};
    };
    Series curve{"Occupancy", Shape::Steps, ink};
    std::ranges::transform(points, std::back_inserter(curve.marks), markOf);
    return {.title = fmt::format("If {} changed", axis.name),
            .x = {.label = axis.label},
            .y = {.label = "Occupancy", .unit = Unit::Percent, .from = 0, .to = 108},
            .series = {curve, {"This kernel", Shape::Diamonds, textInk, {markOf(own)}}}};
}

Summary occupancyAnswer(const OccupancySurvey& survey, const std::string& kernel)
{
    using enum OccupancySurvey::Basis;
    const std::string subject =
        survey.basis == Kernel || survey.basis == KernelWithoutRegisters ? kernel : "This launch";
    const std::string gpu = shortGpuName(survey.gpu);
    const double fraction = survey.own.fraction;
    Summary answer{fraction > 0 ? fmt::format("{} reaches {:.0f}% occupancy on {}", subject, 100 * fraction, gpu)
                                : fmt::format("{} cannot launch on {}", subject, gpu),
                   describeLimit(survey.own)};
    if (const std::optional<BlockOccupancy>& best = survey.bestSize) {
        answer.detail += best->fraction > fraction
                             ? fmt::format(" The best block size is {} threads, which reaches {:.0f}%.",
                                           best->block.threads, 100 * best->fraction)
                             : " No other block size does better.";
    }
    if (survey.basis == KernelWithoutRegisters || survey.basis == Usual) {
        answer.detail += fmt::format(" The {} of {} are unknown: type the figures below.",
                                     survey.basis == Usual ? "launch settings" : "registers", kernel);
    }
    return answer;
}

} // namespace

OccupancyView occupancyView(const OccupancySurvey& survey, const Selection& selection, bool byLimiter)
{
    OccupancyView view{occupancyAnswer(survey, kernelLabel(selection.kernel)), survey.own.block, {}, {}};
    for (std::size_t i = 0; i < settingAxes.size(); ++i) {
        view.curves.at(i) =
            occupancyCurve(survey.curves.at(i), survey.own, settingAxes.at(i), selection.inkOf(survey.gpu));
        if (i > 0) {
            view.maps.at(i - 1) = occupancyMap(survey.maps.at(i - 1), survey.own, settingAxes.at(i), byLimiter);
        }
    }
    return view;
}

OccupancyView noOccupancyView()
{
    const Figure none{.whenEmpty = tickAGpu};
    return {{"No GPU is ticked", tickAGpu}, {}, {none, none}, {none, none, none}};
}

Figure occupancyGrid(std::span<const KernelOccupancy> cells, const Selection& selection, bool byLimiter)
{
    Figure figure = occupancyHeatmap("Occupancy by kernel and GPU", byLimiter);
    figure.whenEmpty = "Tick a GPU, and a kernel whose launch is known.";
    std::ranges::transform(selection.gpus, std::back_inserter(figure.x.categories), shortGpuName);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto& [subject, occupancy] = cells[i];
        const std::size_t column = i % selection.gpus.size();
        if (column == 0) {
            figure.y.categories.push_back(kernelLabel(subject.kernel));
        }
        if (occupancy) {
            const Mark mark{static_cast<double>(column), static_cast<double>(figure.y.categories.size() - 1), "",
                            fmt::format("{} on {}\n", figure.y.categories.back(), figure.x.categories[column]),
                            targetOf(subject)};
            addOccupancyCell(figure, mark, *occupancy);
        }
    }
    return figure;
}

std::string describe(const BlockOccupancy& occupancy)
{
    return fmt::format("Occupancy {}. {}", display(percentOf(occupancy.fraction), Unit::Percent),
                       describeLimit(occupancy));
}

} // namespace kc
