#pragma once

#include "core/jobs/predict/what_if.h"

namespace kc {

/// The GPU's SMs, clock, DRAM bandwidth and L2, each with its unit.
std::array<std::string, 4> whatIfReadings(const Gpu& imagined);
std::string describe(const WhatIfOutcome& outcome);

} // namespace kc
