#pragma once

#include "core/models/evidence/runs.h"

#include <map>

namespace kc {

/// The least time that several unrelated kernels share on one GPU. It measures the launch, not their work.
struct LaunchFloor {
    /// No floor lies above this, so longer runs need not be loaded to find one.
    static constexpr Microseconds highest = 20;

    Microseconds time = 0;
    std::size_t kernels = 0;

    /// Whether a run of this time is on the floor, and so gives only an upper bound on its kernel's.
    bool holds(Microseconds run) const;
};

struct KernelTime {
    std::size_t kernel = 0; ///< equal for the runs of one kernel
    Microseconds time = 0;
};

/// Among the runs of one GPU under one timer.
std::optional<LaunchFloor> findLaunchFloor(std::vector<KernelTime> runs);

/// Launches made back to back cannot follow each other faster than the host submits them. That pace belongs to the
/// machine, so it is read from its runs.
class LaunchFloors {
public:
    LaunchFloors() = default;
    explicit LaunchFloors(const Runs& runs);

    /// Zero when none is known, and for every timer but the batch.
    Microseconds of(const Gpu& gpu, const Conditions& conditions) const;
    bool holds(const Run& run) const;

private:
    std::map<std::string, Microseconds> m_byGpu;
};

} // namespace kc
