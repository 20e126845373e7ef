#include "app/bench_output.h"

#include "core/base/text.h"
#include "core/domain/calibration.h"
#include "core/domain/gpu_names.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kc {
namespace {

constexpr std::string_view rowLayout = "{:<22} {:>9} {:>6} {:>9} {:>9} {:>6}  {}";

void printRow(const BenchRow& row)
{
    const runner::Result& result = row.result;
    const std::string remarks = describeDoubts(result);
    printLine(fmt::format(rowLayout, printable(shortGpuName(row.gpu)), formatTime(result.cold.mean),
                          fmt::format("{:.1f}%", 100 * result.cold.noise()),
                          result.warm ? formatTime(result.warm->mean) : "",
                          row.predicted ? formatTime(row.predicted->time) : "",
                          row.error() ? fmt::format("{:+.0f}%", 100 * *row.error()) : "",
                          printable(result.task.text()) + (remarks.empty() ? "" : " (" + remarks + ")")));
}

void printCalibration(const BenchCalibration& calibration)
{
    TextTable table({shortGpuName(calibration.gpu.name), ">Measured", "", ">Of the datasheet"});
    for (const CalibrationFigure& figure : calibrationFigures) {
        const std::optional<double> rate = calibration.rates.*figure.member;
        const std::optional<double> share = calibration.sharesOfPeak.*figure.member;
        table.add({std::string(figure.label), rate ? fmt::format("{:.6g}", *rate) : "", std::string(figure.unit),
                   share ? fmt::format("{:.0f}%", 100 * *share) : ""});
    }
    table.print();
    printLine();
}

Json devicesToJson(const BenchLog& log)
{
    Json devices = Json::array();
    for (const BenchDevice& found : log.devices) {
        Json& device = devices.emplace_back(toJson(runner::Found{found.device})["device"]);
        device["via"] = found.launcher.empty() ? Json() : Json(found.launcher);
    }
    return devices;
}

/// The items that `shown` lacks, which it then gets.
template <typename Item>
std::span<const Item> unseen(std::vector<Item>& shown, const std::vector<Item>& all)
{
    const std::span<const Item> fresh = std::span(all).subspan(shown.size());
    shown.insert(shown.end(), fresh.begin(), fresh.end());
    return fresh;
}

} // namespace

void BenchPrinter::follow(const BenchLog& log)
{
    for (const runner::Failure& failure : unseen(m_shown.failures, log.failures)) {
        printMessage(fmt::format("failed: {} on {}: {}", failure.task.text(), failure.device.name, failure.message));
    }
    if (m_json) {
        return;
    }
    std::ranges::for_each(unseen(m_shown.calibrations, log.calibrations), printCalibration);
    if (m_shown.rows.empty() && !log.rows.empty()) {
        printLine(fmt::format(rowLayout, "GPU", "Cold", "Noise", "Warm", "Predicted", "Error", "Kernel"));
    }
    std::ranges::for_each(unseen(m_shown.rows, log.rows), printRow);
    std::fflush(stdout);
}

void BenchPrinter::finish(const BenchLog& log) const
{
    if (!m_json) {
        printLine(log.summary());
        return;
    }
    Json all{{"devices", devicesToJson(log)}, {"results", Json::array()}, {"calibrations", Json::array()},
             {"failures", Json::array()},     {"problems", log.problems}, {"stopped", log.stopped}};
    for (const BenchRow& row : log.rows) {
        Json& result = all["results"].emplace_back(toJson(row.result));
        result["gpu"] = row.gpu;
        result["predicted"] = row.predicted ? Json{{"time_us", row.predicted->time},
                                                   {"low_us", row.predicted->low},
                                                   {"high_us", row.predicted->high}}
                                            : Json();
    }
    for (const BenchCalibration& calibration : log.calibrations) {
        Json& rates = all["calibrations"].emplace_back(Json{{"gpu", calibration.gpu.name}});
        for (const CalibrationFigure& figure : calibrationFigures) {
            const std::optional<double> rate = calibration.rates.*figure.member;
            rates[std::string(figure.key)] = rate ? Json(*rate) : Json();
        }
    }
    for (const runner::Failure& failure : log.failures) {
        all["failures"].push_back(toJson(failure));
    }
    printJson(all);
}

void printDevices(const BenchLog& log, bool json)
{
    if (json) {
        printJson(devicesToJson(log));
        return;
    }
    TextTable table({"Host", ">Device", "GPU", "Capability", ">SMs", ">Memory", ">Peak GB/s", "Driver", "CUDA"});
    for (const BenchDevice& found : log.devices) {
        const runner::Device& device = found.device;
        table.add({device.host, std::to_string(device.ordinal), device.name, formatCapability(device.capability),
                   std::to_string(device.sms), formatBytes(device.memorySize),
                   device.peakBandwidth() ? fmt::format("{:.0f}", *device.peakBandwidth()) : "", device.driverVersion,
                   device.cudaVersion});
    }
    table.print();
}

Json toJson(const runner::Event& event)
{
    Json json = Json::parse(runner::formatEvent(event));
    json.erase("kernelcast");
    return json;
}

} // namespace kc
