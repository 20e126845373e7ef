#pragma once

#include "core/domain/evaluation.h"

#include <span>

namespace kc {

/// One line for each experiment, model and group, in the order in which they first appear.
std::vector<Score> scores(std::span<const Outcome> outcomes, Grouping grouping = Grouping::Overall);

} // namespace kc
