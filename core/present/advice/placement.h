#pragma once

#include "core/jobs/advise/split.h"

namespace kc {

/// "A split with 82% on the GPU should be 1.21× as fast as the GPU alone (predicted, not measured)".
std::string describeVerdict(const SplitChoice& choice);

/// "gpu", "split, too close to call", or why there is no choice.
std::string describeBest(const SplitChoice& choice);
/// "Offloading it all pays from n = 310, and a split from n = 224."
std::string describeBreakEven(const GpuSplit& gpu);
/// "31.5 GB/s, the datasheet rate of PCIe 4.0 x16, not measured".
std::string describeLink(const HostLink& link);

std::string describeRun(const SplitRun& run);

/// "Timed 20 sizes on AMD EPYC."
std::string describe(const CpuProfile& profile);

} // namespace kc
