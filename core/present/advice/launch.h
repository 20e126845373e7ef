#pragma once

#include "core/jobs/advise/launch.h"
#include "core/present/advice/view.h"
#include "core/present/selection.h"

namespace kc {

/// Its tables are the ranking, and the discarded candidates.
AdviceView launchView(const LaunchAdvice& advice, const Selection& selection = {});
AdviceView noLaunchView();

/// "12 candidates ranked on L4, and 3 discarded."
std::string describeSearch(const LaunchAdvice& advice);

} // namespace kc
