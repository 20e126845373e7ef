#include "core/present/json/bench.h"

#include "core/domain/calibration.h"

namespace kc {

Json toJson(const runner::Event& event)
{
    Json json = Json::parse(runner::formatEvent(event));
    json.erase("kernelcast");
    return json;
}

Json devicesJson(const BenchLog& log)
{
    Json devices = Json::array();
    for (const BenchDevice& found : log.devices) {
        Json& device = devices.emplace_back(toJson(runner::Found{found.device})["device"]);
        device["via"] = textOrNull(found.launcher);
    }
    return devices;
}

Json toJson(const BenchLog& log)
{
    Json all{{"devices", devicesJson(log)}, {"results", Json::array()}, {"calibrations", Json::array()},
             {"failures", Json::array()},   {"problems", log.problems}, {"stopped", log.stopped}};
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
            rates[std::string(figure.key)] = orNull(rate);
        }
    }
    for (const runner::Failure& failure : log.failures) {
        all["failures"].push_back(toJson(failure));
    }
    return all;
}

} // namespace kc
