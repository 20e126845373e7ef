#pragma once

#include "core/jobs/measure/bench/bench.h"
#include "core/present/figure.h"
#include "core/present/selection.h"

namespace kc {

Summary benchAnswer(const BenchLog& log, bool running);

/// Of the kernel in focus if the run has it, else of the latest.
Figure benchSizeFigure(const BenchLog& log, const Selection& selection);
Figure benchAgreementFigure(const BenchLog& log, const Selection& selection);
/// Clocks with throttling, power and temperature.
std::array<Figure, 3> sensorFigures(const BenchLog& log, const Selection& selection);

/// "Measured 5 cases and calibrated 1 GPU. 1 case failed."
std::string describe(const BenchLog& log);

} // namespace kc
