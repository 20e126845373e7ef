#include "core/present/predict/what_if.h"

#include "core/present/value.h"

#include <fmt/core.h>

namespace kc {

std::array<std::string, 4> whatIfReadings(const Gpu& imagined)
{
    return {display(imagined.sms, Unit::Count), display(imagined.boostClock, Unit::Count) + " MHz",
            display(imagined.bandwidth, Unit::Count) + " GB/s", formatBytes(imagined.l2Size)};
}

std::string describe(const WhatIfOutcome& outcome)
{
    if (!outcome.speedup) {
        return "No prediction";
    }
    const Prediction& prediction = outcome.prediction;
    return fmt::format("{}, {}{}", formatTime(prediction.estimate->time),
                       outcome.changed ? display(outcome.speedup, Unit::Factor) + " as fast" : "as it is",
                       prediction.bound ? fmt::format("\nLimited by {}", describe(*prediction.bound)) : "");
}

} // namespace kc
