#pragma once

#include "core/jobs/measure/bench/bench.h"
#include "core/present/selection.h"
#include "core/present/table.h"

namespace kc {

constexpr std::string_view pressRun = "Press Run to measure.";

Table benchTable(std::vector<BenchRow> rows, const Selection& selection = {});
Table calibrationTable(std::span<const BenchCalibration> calibrations);
Table benchFailureTable(const BenchLog& log);
Table devicesTable(const BenchLog& log);
/// What the workspace holds from our runner.
Table runsTable(std::vector<runner::Event> runs);

/// A GPU that is not ticked is drawn in the accent colour.
Ink benchInk(const Selection& selection, const std::string& gpu);
Target targetOf(const BenchRow& row);

} // namespace kc
