#pragma once

#include "core/domain/launch_plan.h"

namespace kc {

/// Adds a value such as "i32=1024", or a buffer such as "f32[4096]=iota", to the plan's last launch. Throws a
/// UsageError that says what is wrong with the text.
void addArgument(LaunchPlan& plan, std::string_view text);
/// Takes "NAME=" and then a value or a buffer.
void addVariable(LaunchPlan& plan, std::string_view text);

} // namespace kc
