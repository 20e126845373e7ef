#pragma once

#include "core/jobs/predict/ranking.h"

namespace kc {

/// One kernel's time against its problem size.
struct SizeCurves {
    struct Point {
        double size = 0;
        Prediction prediction;
    };

    /// The parameter that grows. Empty when none does, and a point's size is its work.
    std::string parameter{};
    std::vector<Point> points{}; ///< GPU by GPU; none for a kernel that is known at fewer than two sizes
};

/// Through the subject's own size, where that is one of the known ones.
SizeCurves predictSizes(const Predictor& predictor, Case subject, std::span<const Gpu> gpus, Clocks clocks,
                        const Progress& progress = {});

} // namespace kc
