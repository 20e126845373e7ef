#pragma once

#include "core/hardware/what_if.h"
#include "core/jobs/predict/ranking.h"

namespace kc {

/// One case on a GPU with some of its figures changed.
struct WhatIfOutcome {
    Prediction prediction;
    std::optional<double> speedup{}; ///< over the GPU as it is
    bool changed = false;
};

/// It keeps the GPU's name, so that the GPU's own runs stay its evidence.
Gpu imaginedGpu(const Gpu& gpu, const WhatIf& whatIf);
WhatIfOutcome predictWhatIf(const Predictor& predictor, const Case& subject, const Gpu& gpu, const WhatIf& whatIf,
                            Clocks clocks);
/// Adds the changed GPU to the workspace. Throws an Error if `name` is taken.
void saveWhatIf(Workspace& workspace, const Gpu& gpu, const WhatIf& whatIf, const std::string& name);

} // namespace kc
