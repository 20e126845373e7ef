#pragma once

#include "core/domain/prediction.h"

#include <span>

namespace kc {

/// A predicted lead smaller than this is within the usual error of a predicted speed-up (docs/advice.md).
constexpr double leastPredictedMargin = 0.25;
/// Clocks and temperature move two timings of one kernel apart by a few percent.
constexpr double leastMeasuredMargin = 0.05;

/// One of several ways to do the same work on one GPU.
struct Alternative {
    std::string name;
    Prediction prediction;
};

/// Which alternative is fastest, and how surely.
struct Choice {
    std::vector<Alternative> ranking{}; ///< fastest first; those without a time come last
    bool measured = false;              ///< the ranking is by measured times; else it is by predicted ones alone
    /// How much longer the runner-up takes, as a share of the best time. Unknown with fewer than two times.
    std::optional<double> margin{};
    std::size_t contenders = 0; ///< the best, and those that are too close to it to call
    std::string reason{};

    /// Null if none has a time.
    const Alternative* best() const { return contenders == 0 ? nullptr : &ranking.front(); }
    bool tooClose() const { return contenders > 1; }
    /// The time that it was ranked by.
    std::optional<Microseconds> timeOf(const Alternative& alternative) const;
    std::string_view basis() const { return measured ? "measured" : "predicted"; }
};

/// Measured times decide only if every alternative that can run has one, so that no margin mixes the two kinds.
Choice chooseAmong(std::vector<Alternative> alternatives);

/// A size at which the fastest alternative changes.
struct Crossover {
    double size = 0;
    std::string below; ///< the fastest just below it
    std::string above;
    bool tooClose = false; ///< on both sides
};

/// `choices` are among the same alternatives at ascending `sizes`. Between two sizes, times follow a power law.
std::vector<Crossover> findCrossovers(std::span<const double> sizes, std::span<const Choice> choices);

} // namespace kc
