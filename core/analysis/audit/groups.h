#pragma once

#include "core/domain/finding.h"
#include "core/domain/gpu.h"

#include <span>

namespace kc {

/// What the rules that compare measurements need of each.
struct AuditedRun {
    MeasurementId id = 0;
    const Gpu* gpu = nullptr;
    std::size_t configuration = 0; ///< a hash of the parameters
    Microseconds time = 0;
    double size = 0; ///< of the work; zero when unknown
    std::optional<Bytes> bytes;
    std::uint32_t kernel = 0; ///< equal for the runs of one kernel
    Timer timer = Timer::Profiler;
    Origin origin = Origin::Measured;
    bool fitsOneWave = false; ///< all its blocks run at once
    bool sound = true;        ///< no rule has excluded it so far
};

/// Appends what can be held against runs by comparing them. It reorders `runs`.
void auditGroups(std::span<AuditedRun> runs, std::vector<Finding>& findings);

} // namespace kc
