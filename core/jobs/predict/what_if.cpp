#include "core/jobs/predict/what_if.h"

#include "core/base/error.h"
#include "core/jobs/data/gpus.h"

namespace kc {

Gpu imaginedGpu(const Gpu& gpu, const WhatIf& whatIf)
{
    return changed(gpu, whatIf);
}

WhatIfOutcome predictWhatIf(const Predictor& predictor, const Case& subject, const Gpu& gpu, const WhatIf& whatIf,
                            Clocks clocks)
{
    const Prediction imagined = predictAt(predictor, subject, changed(gpu, whatIf), clocks);
    return {imagined, speedupOver(predictAt(predictor, subject, gpu, clocks), imagined), whatIf != WhatIf()};
}

void saveWhatIf(Workspace& workspace, const Gpu& gpu, const WhatIf& whatIf, const std::string& name)
{
    if (catalogueOf(workspace).find(name)) {
        throw Error("\"" + name + "\" already names a GPU. Save it under another name.");
    }
    Gpu saved = changed(gpu, whatIf);
    saved.sources = {"A what-if on " + gpu.name};
    saved.name = name;
    saved.aliases.clear();
    saveGpu(workspace, saved);
}

} // namespace kc
