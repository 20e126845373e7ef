#pragma once

#include "core/jobs/advise/split.h"
#include "core/present/advice/view.h"
#include "core/present/selection.h"

namespace kc {

/// Its tables are the predicted times, and `runs`: the splits and races that were run.
AdviceView splitView(const SplitAdvice& advice, const std::vector<SplitAdvice>& runs = {},
                     const Selection& selection = {});
AdviceView noSplitView(const std::string& why, const std::vector<SplitAdvice>& runs);

} // namespace kc
