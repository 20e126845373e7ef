#pragma once

#include "core/domain/gpu.h"
#include "core/domain/model_kind.h"
#include "core/domain/prediction.h"
#include "core/domain/trace.h"

namespace kc {

/// What to ask a model about a traced kernel on one GPU, and how to present its answer.
struct TracedCase {
    /// The work as it loads that GPU's units: an idle lane takes an issue slot, and an addition the time of a fused
    /// multiply-add.
    Case demand;
    /// The work as counted, with the traffic estimated for that GPU's caches.
    Work counted{};
    std::vector<std::string> assumptions{};
    std::string obstacle{}; ///< why nothing can be asked
    /// The demand of each launch, where there are several: none overlaps the next.
    std::vector<Case> stages{};
};

TracedCase caseOfSize(const TracedSize& size, const Gpu& gpu);
/// Takes the size that the subject's parameters name, or the largest. Between and beyond the traced sizes each count
/// follows the power law of the nearest two. The subject's conditions, and what it gives of the launch, are kept.
TracedCase tracedCase(const TracedKernel& kernel, const Case& subject, const Gpu& gpu);

/// The fitted models have seen only profilers' counts, and their factors make up for the conflicts, divergence and
/// wasted passes that those leave out. A trace counts them, so `physical` and `hybrid` both answer with nothing fitted.
Prediction predictTraced(ModelKind model, const TracedCase& asked, const Gpu& gpu);

} // namespace kc
