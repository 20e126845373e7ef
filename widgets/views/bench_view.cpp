#include "widgets/views/bench_view.h"

#include "core/base/even_sample.h"
#include "core/base/text.h"
#include "core/domain/calibration.h"
#include "core/domain/params.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc::ui {
namespace {

constexpr std::string_view pressRun = "Press Run to measure.";

Ink benchInk(const Selection& selection, const std::string& gpu)
{
    return selection.ticked(gpu) ? selection.inkOf(gpu) : accentInk;
}

KernelId kernelOfRow(const BenchRow& row)
{
    return {row.result.task.program, row.result.task.kernel};
}

Mark benchMark(const BenchRow& row, double x, double y)
{
    const std::string predicted = row.predicted ? "\n" + formatTime(row.predicted->time) + " predicted" : "";
    return {x,
            y,
            "",
            fmt::format("{}\n{}\n{} measured{}", shortGpuName(row.gpu), row.result.task.text(),
                        formatTime(row.result.cold.mean), predicted),
            {row.gpu, kernelOfRow(row), row.result.task.params}};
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

Answer benchAnswer(const BenchLog& log, bool running)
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
        errors.insert(errors.end(), row.error() ? 1 : 0, std::abs(row.error().value_or(0)));
    }
    std::ranges::sort(errors);
    return {log.summary(),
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
        figures[0].legend.insert(figures[0].legend.end(), series.shape == Shape::Diamonds ? 1 : 0,
                                 {series.name, series.shape, series.ink});
    }
    return figures;
}

Table benchTable(const BenchLog& log, const Selection& selection)
{
    using Row = const BenchRow&;
    TableOf<BenchRow> table("Results, newest first", std::vector(log.rows.rbegin(), log.rows.rend()));
    table.whenEmpty = pressRun;
    table.add("GPU", Unit::Text, [](Row row) { return shortGpuName(row.gpu); });
    table.add("Kernel", Unit::Text, [](Row row) { return row.result.task.text(); });
    table.add("Cold", Unit::Time, [](Row row) { return row.result.cold.mean; });
    table.add("Noise", Unit::Percent, [](Row row) { return 100 * row.result.cold.noise(); });
    table.add("Warm", Unit::Time, [](Row row) { return row.result.warm ? Value(row.result.warm->mean) : Value(); });
    table.add("Predicted", Unit::Time, [](Row row) { return row.predicted ? Value(row.predicted->time) : Value(); });
    table.add("Error", Unit::Percent, [](Row row) { return row.error() ? Value(100 * *row.error()) : Value(); });
    table.add("Samples", Unit::Count, [](Row row) { return row.result.cold.samples; });
    table.add("Clock (MHz)", Unit::Count, [](Row row) { return row.result.cold.clock; });
    table.add("Notes", Unit::Text, [](Row row) { return describeDoubts(row.result); });
    table.target = table.byRow([](Row row) { return benchMark(row, 0, 0).target; });
    table.ink = table.byRow([selection](Row row) { return benchInk(selection, row.gpu); });
    return table;
}

Table calibrationTable(const BenchLog& log)
{
    using Rate = std::pair<BenchCalibration, CalibrationFigure>;
    std::vector<Rate> rates;
    for (const BenchCalibration& calibration : log.calibrations) {
        for (const CalibrationFigure& figure : calibrationFigures) {
            rates.emplace_back(calibration, figure);
        }
    }
    TableOf<Rate> table("Sustained rates", std::move(rates));
    table.whenEmpty = "Tick Calibrate, and press Run.";
    table.add("GPU", Unit::Text, [](const Rate& rate) { return shortGpuName(rate.first.gpu.name); });
    table.add("Figure", Unit::Text, [](const Rate& rate) { return rate.second.label; });
    table.add("Measured", Unit::Number, [](const Rate& rate) { return rate.first.rates.*rate.second.member; });
    table.add("Unit", Unit::Text, [](const Rate& rate) { return rate.second.unit; });
    const auto percent = [](const Rate& rate) {
        const std::optional<double> share = rate.first.sharesOfPeak.*rate.second.member;
        return share ? Value(100 * *share) : Value();
    };
    table.add("Of the datasheet", Unit::Percent, percent, 100);
    return table;
}

Table benchFailureTable(const BenchLog& log)
{
    using Row = const runner::Failure&;
    TableOf<runner::Failure> table("Cases without a time", log.failures);
    table.whenEmpty = "No case has failed.";
    table.add("GPU", Unit::Text, [](Row row) { return shortGpuName(row.device.name); });
    table.add("Kernel", Unit::Text, [](Row row) { return row.task.text(); });
    table.add("Failure", Unit::Text, [](Row row) { return nameOf(row.kind); });
    table.add("Cause", Unit::Text, [](Row row) { return row.message; });
    return table;
}

} // namespace kc::ui
