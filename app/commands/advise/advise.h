#pragma once

#include "app/commands/commands.h"

namespace kc {

/// Each is defined in a file of its own, and adds one question to `advise`.
void addVariantAdvice(Options& advise);
void addLaunchAdvice(Options& advise);
void addSplitAdvice(Options& advise);

} // namespace kc
