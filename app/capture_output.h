#pragma once

#include "core/jobs/measure/profile/profile.h"
#include "core/jobs/predict/program.h"

#include <set>

namespace kc {

/// Tells on standard error of each kernel as it first runs, and now and then of the costliest. It writes whole lines,
/// because the program is writing there too.
class CaptureTicker {
public:
    void operator()(const Capture& soFar);

private:
    std::set<std::string> m_told;
    std::chrono::steady_clock::time_point m_lastSummary = std::chrono::steady_clock::now();
};

void showCapture(const ProfileResult& result, const Projection& projection, bool json);

} // namespace kc
