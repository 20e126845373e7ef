#pragma once

#include "core/analysis/advice/choice.h"
#include "core/base/progress.h"
#include "core/domain/model_kind.h"
#include "core/store/workspace.h"

namespace kc {

struct VariantRequest {
    std::string family{};
    std::vector<std::string> kernels{}; ///< the user's own alternatives, alone or beside a family
    /// Without any, every known size. "n=256,512" gives two sizes, and n stands for both rows and cols.
    std::string params{};
    std::vector<std::string> gpus{}; ///< none means all
    ModelKind model = defaultModel;
    Conditions conditions{};
    bool anyPrecision = false;
};

/// What a variant asks of one GPU at one size: what a fusion saves, and what it costs.
struct VariantCost {
    std::string name;
    std::optional<double> launches{};
    std::optional<Bytes> bytes{}; ///< read and written, summed over its launches
    std::optional<Bytes> dramBytes{};
    std::optional<Bytes> l2Bytes{};
    std::optional<double> registers{}; ///< of its largest launch, as is the occupancy
    std::optional<double> occupancy{};
};

struct GpuVariants {
    std::string gpu;
    std::vector<std::string> params{}; ///< each of these three has an element for each size
    std::vector<Choice> choices{};
    std::vector<std::vector<VariantCost>> costs{}; ///< in the order of `VariantAdvice::variants`
    std::vector<Crossover> crossovers{};
};

struct VariantAdvice {
    std::string family{};
    std::vector<std::string> variants{}; ///< the plainest first
    std::vector<std::string> axis{};     ///< the parameters that differ between the sizes
    std::vector<double> sizes{};         ///< the product of those, ascending
    bool byScale = false;                ///< the sizes are those of a resize, for which PaddlePaddle has a rule
    std::vector<GpuVariants> gpus{};
    std::vector<std::string> notes{};
    bool simulated = false; ///< a time rests on simulated rows
};

/// The fastest variant on each GPU at each size. Throws an Error if no variant has a time anywhere.
VariantAdvice adviseVariant(Workspace& workspace, const VariantRequest& request, const Progress& progress = {});

} // namespace kc
