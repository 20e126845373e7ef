#include "core/present/models/method.h"

#include "core/present/value.h"

#include <fmt/core.h>

namespace kc {

std::vector<std::string> describeMethod(ModelKind kind, const Overview& overview)
{
    constexpr Per<ModelKind, std::string_view> methods{{
        "scales a measured time by the two GPUs' roofline and occupancy",
        "is a random forest over the kernel's work, a measured time and the two GPUs' datasheets",
        "adds a launch overhead to a smooth maximum of the time that each resource needs, and corrects that by the "
        "kernel's measured runs, weighted by how like the target their GPU and size are",
        "takes a physical estimate from the time that each resource needs and from the kernel's measured runs, and "
        "corrects it with boosted trees, as far as cross-validation shows that they help",
        "copies a measured time",
        "scales a measured time by DRAM bandwidth",
    }};
    const ModelInfo* model = overview.findModel(nameOf(kind));
    const std::string fitted = model ? fmt::format("It was trained on {} of this workspace at {}{}.",
                                                   countOfThings(model->rows, "row"), displayDate(model->trainedAt),
                                                   overview.isStale(*model) ? ", and the data have changed since" : "")
                                     : "It was not trained on this workspace, so it is the built-in one.";
    return {fmt::format("Predictions come from the {} model, which {}. {}", nameOf(kind), methods[kind], fitted),
            "A time is a prediction unless it is called measured. Its interval should hold the true time in 9 cases "
            "of 10; \"In interval\" says how often it did.",
            "Each experiment hides rows from training and evidence: every row of one GPU (new-gpu), each kernel's "
            "largest size (new-size), or whole kernels (new-kernel). A replication instead follows the study's own "
            "protocol. MAPE is the mean absolute error as a share of the measured time, and bias is the median of "
            "predicted over measured. The models copy and bandwidth are plain baselines."};
}

} // namespace kc
