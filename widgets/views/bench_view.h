#pragma once

#include "core/jobs/measure/bench/bench.h"
#include "widgets/views/figure.h"
#include "widgets/views/selection.h"

namespace kc::ui {

Answer benchAnswer(const BenchLog& log, bool running);

/// Of the kernel in focus if the run has it, else of the latest.
Figure benchSizeFigure(const BenchLog& log, const Selection& selection);
Figure benchAgreementFigure(const BenchLog& log, const Selection& selection);
/// Clocks with throttling, power and temperature.
std::array<Figure, 3> sensorFigures(const BenchLog& log, const Selection& selection);

Table benchTable(const BenchLog& log, const Selection& selection);
Table calibrationTable(const BenchLog& log);
Table benchFailureTable(const BenchLog& log);

} // namespace kc::ui
