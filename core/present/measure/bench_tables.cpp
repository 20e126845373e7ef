#include "core/present/measure/bench_tables.h"

#include "core/domain/calibration.h"

namespace kc {

Table benchTable(std::vector<BenchRow> rows, const Selection& selection)
{
    using Row = const BenchRow&;
    TableOf<BenchRow> table("Results", std::move(rows));
    table.whenEmpty = pressRun;
    table.add("GPU", Unit::Text, [](Row row) { return shortGpuName(row.gpu); });
    table.add("Kernel", Unit::Text, [](Row row) { return row.result.task.text(); });
    table.add("Cold", Unit::Time, [](Row row) { return row.result.cold.mean; });
    table.add("Noise", Unit::Percent, [](Row row) { return 100 * row.result.cold.noise(); });
    table.add("Warm", Unit::Time, [](Row row) { return row.result.warm ? Value(row.result.warm->mean) : Value(); });
    table.add("Predicted", Unit::Time, [](Row row) { return row.predicted ? Value(row.predicted->time) : Value(); });
    table.add("Error", Unit::Change, [](Row row) { return percentOf(row.error()); });
    table.addFor(Room::Window, "Samples", Unit::Count, [](Row row) { return row.result.cold.samples; });
    table.addFor(Room::Window, "Clock (MHz)", Unit::Count, [](Row row) { return row.result.cold.clock; });
    table.add("Notes", Unit::Text, [](Row row) { return describeDoubts(row.result); });
    table.target = table.byRow([](Row row) { return targetOf(row); });
    table.ink = table.byRow([selection](Row row) { return benchInk(selection, row.gpu); });
    return table;
}

Table calibrationTable(std::span<const BenchCalibration> calibrations)
{
    using Rate = std::pair<BenchCalibration, CalibrationFigure>;
    std::vector<Rate> rates;
    for (const BenchCalibration& calibration : calibrations) {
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
    table.add(
        "Of the datasheet", Unit::Percent,
        [](const Rate& rate) { return percentOf(rate.first.sharesOfPeak.*rate.second.member); }, 100);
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

Table devicesTable(const BenchLog& log)
{
    using Device = runner::Device;
    std::vector<Device> devices;
    std::ranges::transform(log.devices, std::back_inserter(devices), &BenchDevice::device);
    TableOf<Device> table("GPUs", std::move(devices));
    table.add("Host", Unit::Text, &Device::host);
    table.add("Device", Unit::Id, &Device::ordinal);
    table.add("GPU", Unit::Text, &Device::name);
    table.add("Capability", Unit::Text, [](const Device& row) { return formatCapability(row.capability); });
    table.add("SMs", Unit::Count, &Device::sms);
    table.add("Memory", Unit::Memory, &Device::memorySize);
    table.add("Peak GB/s", Unit::Count, &Device::peakBandwidth);
    table.add("Driver", Unit::Text, &Device::driverVersion);
    table.add("CUDA", Unit::Text, &Device::cudaVersion);
    return table;
}

Table runsTable(std::vector<runner::Event> runs)
{
    using Row = const runner::Event&;
    const auto ofResult = [](auto read) {
        return [read](Row row) {
            const auto* const result = std::get_if<runner::Result>(&row);
            return result ? Value(read(*result)) : Value();
        };
    };
    TableOf<runner::Event> table("Runs", std::move(runs));
    table.add("GPU", Unit::Text, [](Row row) { return shortGpuName(runner::outcomeIn(row)->device.name); });
    table.add("Host", Unit::Text, [](Row row) { return runner::outcomeIn(row)->device.host; });
    table.add("Driver", Unit::Text, [](Row row) { return runner::outcomeIn(row)->device.driverVersion; });
    table.add("Task", Unit::Text, [](Row row) { return runner::outcomeIn(row)->task.text(); });
    table.add("Cold", Unit::Time, ofResult([](const runner::Result& result) { return result.cold.mean; }));
    table.add("Samples", Unit::Count, ofResult([](const runner::Result& result) { return result.cold.samples; }));
    table.add("Notes", Unit::Text, ofResult(runner::describeDoubts));
    return table;
}

Ink benchInk(const Selection& selection, const std::string& gpu)
{
    return selection.ticked(gpu) ? selection.inkOf(gpu) : accentInk;
}

Target targetOf(const BenchRow& row)
{
    const runner::TaskName& task = row.result.task;
    return {row.gpu, KernelId{task.program, task.kernel}, task.params};
}

} // namespace kc
