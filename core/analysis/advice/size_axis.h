#pragma once

#include <span>
#include <string>
#include <vector>

namespace kc {

/// The sizes at which some variants are compared.
struct SizeAxis {
    std::vector<std::string> params{}; ///< of each size, smallest first
    std::vector<std::string> names{};  ///< of the parameters that differ between the sizes
    std::vector<double> values{};      ///< the product of those at each size; its place in the list if there are none
};

/// The sizes that all of the lists have; if there are none, the first list.
std::vector<std::string> commonSizes(std::span<const std::vector<std::string>> known);

SizeAxis axisOf(std::vector<std::string> sizes);

} // namespace kc
