#pragma once

#include <span>
#include <string>
#include <vector>

namespace kc {

/// Configurations of one kernel that show how its time grows.
struct SizeSweep {
    /// The parameter that grows along them. Empty when none does, and only their work orders them.
    std::string parameter;
    std::vector<std::string> params;
    std::vector<double> values; ///< of the parameter, if there is one
};

/// Chooses at most `most` of the `known` configurations, which are ordered smallest first: all of them if one parameter
/// grows along them, else those that differ from `current` in a single parameter, else an even sample.
SizeSweep chooseSizeSweep(std::span<const std::string> known, const std::string& current, std::size_t most);

} // namespace kc
