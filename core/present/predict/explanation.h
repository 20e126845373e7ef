#pragma once

#include "core/domain/prediction.h"
#include "core/present/figure.h"

namespace kc {

/// Why one prediction is what it is.
struct Explanation {
    /// The time that each resource would need alone, both ways.
    Figure resourceChart{};
    Table resources{};
    Table runs{};
    Table corrections{};
    Table notes{}; ///< its conditions, warnings and assumptions
};

Explanation explain(const Prediction& prediction, Ink ink = accentInk);
Explanation noExplanation(const std::string& why);

} // namespace kc
