#pragma once

#include "core/jobs/advise/launch.h"
#include "core/jobs/advise/split.h"
#include "core/jobs/advise/variant.h"
#include "core/present/json/json.h"

namespace kc {

/// docs/advice.md lists the fields.
Json toJson(const VariantAdvice& advice);
Json toJson(const LaunchAdvice& advice);
Json toJson(const SplitAdvice& advice);

/// The text of a file that seeds an autotuner.
std::string shortlistJson(const LaunchAdvice& advice);

} // namespace kc
