#pragma once

#include "core/jobs/predict/ranking.h"
#include "core/present/predict/explanation.h"
#include "core/present/selection.h"

namespace kc {

/// One kernel on several GPUs.
struct RankingView {
    Summary answer;
    Figure chart;
    Table table;
    Explanation explanation; ///< for the GPU in focus, or else the fastest
    bool warned = false;     ///< whether that warns of anything
};

RankingView rankingView(const std::vector<RankedPrediction>& ranking, const Selection& selection = {});

} // namespace kc
