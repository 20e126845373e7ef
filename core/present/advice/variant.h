#pragma once

#include "core/jobs/advise/variant.h"
#include "core/present/advice/view.h"
#include "core/present/selection.h"

namespace kc {

/// Its tables are the fastest variants, the crossovers, and the costs on the GPU in focus or else the first.
AdviceView variantView(const VariantAdvice& advice, const Selection& selection = {});
AdviceView noVariantView(const std::string& why);

} // namespace kc
