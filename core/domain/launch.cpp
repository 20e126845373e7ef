#include "core/domain/launch.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace kc {

std::optional<Dim3> parseDim3(std::string_view text)
{
    constexpr double largestExtent = 2147483647.0;
    const bool bracketed = text.size() > 2 && ((text.starts_with('(') && text.ends_with(')')) ||
                                               (text.starts_with('[') && text.ends_with(']')));
    if (bracketed) {
        text = text.substr(1, text.size() - 2);
    }

    std::array<std::int64_t, 3> extents{1, 1, 1};
    for (std::int64_t& extent : extents) {
        const std::size_t end = text.find_first_of(bracketed ? "," : "xX");
        const std::optional<double> value = parseNumber(trim(text.substr(0, end)));
        if (!value || *value < 1 || *value > largestExtent || *value != std::floor(*value)) {
            return std::nullopt;
        }
        extent = static_cast<std::int64_t>(*value);
        if (end == std::string_view::npos) {
            return Dim3{extents[0], extents[1], extents[2]};
        }
        text.remove_prefix(end + 1);
    }
    return std::nullopt;
}

std::string formatDim3(const Dim3& shape)
{
    if (shape.z != 1) {
        return fmt::format("{}x{}x{}", shape.x, shape.y, shape.z);
    }
    return shape.y != 1 ? fmt::format("{}x{}", shape.x, shape.y) : std::to_string(shape.x);
}

std::optional<double> Launch::threads() const
{
    return grid && block ? std::optional(grid->volume() * block->volume()) : std::nullopt;
}

} // namespace kc
