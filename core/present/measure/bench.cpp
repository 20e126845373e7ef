#include "core/present/measure/bench.h"

#include "core/base/even_sample.h"
#include "core/base/text.h"
#include "core/domain/params.h"
#include "core/present/measure/bench_tables.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

KernelId kernelOfRow(const BenchRow& row)
{
    return {row.result.task.program, row.result.task.kernel};
}

Mark benchMark(const BenchRow& row, double x, double y)
{
    const std::string predicted = row.predicted ? "\n" + formatTime(row.predicted->time) + " predicted" : "";
    return {x, y, "",
            fmt::format("{}\n{}\n{} measured{}", shortGpuName(row.gpu), row.result.task.text(),
                        formatTime(row.result.cold.mean), predicted),
            targetOf(row)};
}

void addGpuKeys(Figure& figure, const BenchLog& log, const Selection& selection)
{
    for (const BenchDevice& device : log.devices) {
        if (!device.gpu.empty() && std::ranges::count(figure.legend, shortGpuName(device.gpu), &LegendKey::name) == 0) {
            figure.legend.push_back({shortGpuName(device.gpu), Shape::Cells, benchInk(selection, device.gpu)});
        }
    }
}

} // namespace

Summary benchAnswer(const BenchLog& log, bool running)
{
    if (running) {
        return {log.devices.empty() ? "Waiting for the runner…"
                                    : fmt::format("{} of {} cases are done", log.finished(), log.planned()),
                log.current.empty() ? "" : "Now timing " + log.current + ". Each result is saved as it arrives."};
    }
    if (log.planned() == 0 && log.devices.empty() && !log.stopped) {
        return {"Measure kernels on a GPU",
                "Each output is checked before it is timed. The times go into the workspace, where they sharpen the "
                "predictions for other GPUs."};
    }
    std::vector<double> errors;
    for (const BenchRow& row : log.rows) {
        if (row.error()) {
            errors.push_back(std::abs(*row.error()));
        }
    }
    std::ranges::sort(errors);
    return {describe(log),
            errors.empty() ? ""
                           : fmt::format("Half of the predictions, made before these times were known, are within {}.",
                                         display(100 * errors[(errors.size() - 1) / 2], Unit::Percent))};
}

Figure benchSizeFigure(const BenchLog& log, const Selection& selection)
{
    Figure figure{.title = "Time against problem size",
                  .whenEmpty = std::string(pressRun),
                  .y = {.label = "Cold time", .unit = Unit::Time, .logarithmic = true}};
    if (log.rows.empty()) {
        return figure;
    }
    const bool focused = std::ranges::count(log.rows, selection.kernel, kernelOfRow) > 0;
    const KernelId kernel = focused ? selection.kernel : kernelOfRow(log.rows.back());
    const std::vector<Param> first = parseParams(std::ranges::find(log.rows, kernel, kernelOfRow)->result.task.params);
    figure.title = kernelLabel(kernel) + " by size";
    figure.x = {.label = first.empty() ? "Size" : "Parameter " + first.front().name, .logarithmic = true};
    for (const BenchRow& row : log.rows) {
        if (kernelOfRow(row) != kernel) {
            continue;
        }
        const double size = first.empty() ? 1 : parseParams(row.result.task.params).at(0).magnitude().value_or(1);
        const std::string gpu = shortGpuName(row.gpu);
        const Ink ink = benchInk(selection, row.gpu);
        figure.seriesFor(gpu + ", measured", Shape::Dots, ink)
            .marks.push_back(benchMark(row, size, row.result.cold.mean));
        if (row.predicted) {
            figure.seriesFor(gpu + ", predicted", Shape::Rings, ink)
                .marks.push_back(benchMark(row, size, row.predicted->time));
        }
    }
    figure.legend = {{"Measured", Shape::Dots, textInk}, {"Predicted", Shape::Rings, textInk}};
    addGpuKeys(figure, log, selection);
    return figure;
}

Figure benchAgreementFigure(const BenchLog& log, const Selection& selection)
{
    Figure figure{.title = "Predicted against measured",
                  .whenEmpty = std::string(pressRun),
                  .zoomable = true,
                  .x = {.label = "Measured", .unit = Unit::Time, .logarithmic = true},
                  .y = {.label = "Predicted", .unit = Unit::Time, .logarithmic = true}};
    std::vector<double> times;
    for (const BenchRow& row : log.rows) {
        if (row.predicted) {
            figure.seriesFor(shortGpuName(row.gpu), Shape::Dots, benchInk(selection, row.gpu))
                .marks.push_back(benchMark(row, row.result.cold.mean, row.predicted->time));
            times.insert(times.end(), {row.result.cold.mean, row.predicted->time});
        }
    }
    if (!times.empty()) {
        const auto [least, most] = std::ranges::minmax(times);
        figure.seriesFor("Exact", Shape::DashedLine, mutedInk).marks = {{least, least}, {most, most}};
        figure.legend = {{"Exact", Shape::DashedLine, mutedInk}};
        addGpuKeys(figure, log, selection);
    }
    return figure;
}

std::array<Figure, 3> sensorFigures(const BenchLog& log, const Selection& selection)
{
    constexpr std::size_t mostReadings = 600;
    const auto blank = [&](const char* title, const char* unit) {
        return Figure{.title = title,
                      .whenEmpty = log.rows.empty() ? "Shown during a run." : "NVML gave no such reading.",
                      .x = {.label = "Seconds"},
                      .y = {.label = unit, .from = 0}};
    };
    std::array figures{blank("SM clock", "MHz"), blank("Power", "W"), blank("Temperature", "°C")};
    const std::array sensors{&runner::Reading::clock, &runner::Reading::watts, &runner::Reading::celsius};
    for (const BenchDevice& device : log.devices) {
        const std::string name = fmt::format("{} {}", device.device.host, device.device.ordinal);
        for (const runner::Reading& reading : evenSample(device.readings, mostReadings)) {
            for (std::size_t i = 0; i < figures.size(); ++i) {
                if (const std::optional<double> value = reading.*sensors[i]) {
                    figures[i]
                        .seriesFor(name, Shape::Line, benchInk(selection, device.gpu))
                        .marks.push_back(
                            {reading.seconds, *value, "", fmt::format("{}\n{} {}", name, *value, figures[i].y.label)});
                }
            }
            if (reading.clock && !reading.throttling.empty()) {
                const std::string reason = "Throttled: " + join(reading.throttling);
                figures[0]
                    .seriesFor(reason, Shape::Diamonds, warningInk)
                    .marks.push_back({reading.seconds, *reading.clock, "", reason});
            }
        }
    }
    for (const Series& series : figures[0].series) {
        if (series.shape == Shape::Diamonds) {
            figures[0].legend.push_back({series.name, series.shape, series.ink});
        }
    }
    return figures;
}

std::string describe(const BenchLog& log)
{
    if (log.planned() == 0) {
        return log.stopped ? "Stopped before anything was measured." : "Nothing was left to measure.";
    }
    std::string text = "Measured " + countOfThings(log.rows.size(), "case");
    text += log.calibrations.empty() ? "." : " and calibrated " + countOfThings(log.calibrations.size(), "GPU") + ".";
    text += log.failures.empty() ? "" : " " + countOfThings(log.failures.size(), "case") + " failed.";
    return log.stopped ? fmt::format("{} Stopped with {} to go; what was measured is kept.", text,
                                     log.planned() - log.finished())
                       : text;
}

} // namespace kc
