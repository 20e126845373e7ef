#pragma once

#include "core/base/names.h"

namespace kc {

/// The four models, then the two plain baselines that they are compared with.
enum class ModelKind { Analytical, Forest, Physical, Hybrid, Copy, Bandwidth };

template <>
struct Names<ModelKind> {
    static constexpr auto all =
        std::to_array<std::string_view>({"analytical", "forest", "physical", "hybrid", "copy", "bandwidth"});
};

constexpr ModelKind defaultModel = ModelKind::Hybrid;
[[maybe_unused]] constexpr std::array trainableModels{ModelKind::Analytical, ModelKind::Forest, ModelKind::Physical,
                                                      ModelKind::Hybrid};

} // namespace kc
