#pragma once

#include "core/analysis/advice/ranking.h"
#include "core/jobs/predict/predict.h"

namespace kc {

/// Profilers lock a GPU to its base clock; programs run at boost.
enum class Clocks { Boost, Base };

/// `subject` on that GPU at those clocks.
Prediction predictAt(const Predictor& predictor, Case subject, const Gpu& gpu, Clocks clocks);

} // namespace kc
