#pragma once

#include "core/domain/launch_plan.h"
#include "core/ptx/machine/device.h"

namespace kc::ptx {

/// The same plan as the driver needs it: kernels and variables under their names in the PTX, and arguments that lie
/// right when each is merely aligned to its size. Throws an Error if the arguments do not fit a kernel.
LaunchPlan planForDriver(const Module& module, LaunchPlan plan);

/// Some elements that the plan writes, with the values that the interpreter gives them. A small plan is run whole. Of a
/// larger one a few blocks are run, which shows nothing if it has atomics or several launches. Throws an Error that
/// names the line if a kernel faults.
std::vector<Probe> probesOf(const Module& module, const LaunchPlan& plan, const Progress& progress = {});

} // namespace kc::ptx
