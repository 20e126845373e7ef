#pragma once

#include "core/jobs/predict/analyze.h"
#include "widgets/views/scene.h"
#include "widgets/views/table.h"

namespace kc::ui {

/// An analysed kernel on the ticked GPUs.
struct AnalysisView {
    Answer answer;
    Table work;
    Table remarks;
    Table predictions;
};

AnalysisView analysisView(const Analysis& analysis, const Scene& scene, Job& job);
AnalysisView emptyAnalysisView(Answer answer);

} // namespace kc::ui
