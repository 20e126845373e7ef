#pragma once

#include "core/analysis/advice/split.h"
#include "core/base/progress.h"
#include "kernels/suite/cpu/divisible.h"

namespace kc {

/// Times one kernel on this machine's CPU, with every core and warm caches: a time for each n, as the lower quartile of
/// its runs. The sizes take turns, so that a busy moment spoils none of them.
std::vector<Microseconds> timeOnCpu(const cpu::Divisible& kernel, std::span<const double> sizes,
                                    const Progress& progress = {});

/// The sizes of a profile. Each has about twice the work of the last.
std::vector<double> profiledSizes(const cpu::Divisible& kernel);

/// Takes a few seconds, and is only as good as the machine is idle.
CpuProfile profileCpu(const cpu::Divisible& kernel, const Progress& progress = {});

/// Profiles are kept in the user's cache, by CPU and number of cores, since a workspace may move to another machine.
std::optional<CpuProfile> storedCpuProfile(const cpu::Divisible& kernel);
/// A failure is a warning.
void storeCpuProfile(const cpu::Divisible& kernel, const CpuProfile& profile, const Progress& progress = {});

} // namespace kc
