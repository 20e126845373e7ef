#pragma once

#include "core/domain/demand.h"
#include "core/domain/gpu.h"
#include "core/domain/launch.h"
#include "core/domain/work.h"

namespace kc {

/// Where the launch is unknown, it is taken to fill the GPU.
GridSpread spreadOf(const Launch& launch, const Gpu& gpu, const Conditions& conditions);

/// The share of its traffic that a launch must take from DRAM. A warm working set that fits in L2 takes none.
double l2MissRate(const Work& work, const Gpu& gpu, CacheState cache);

/// Sets the demand's critical path, which does not depend on how its needs are known.
void setCriticalPath(Demand& demand, const GridSpread& spread, double missRate, std::optional<double> l2HitRate = {});

} // namespace kc
