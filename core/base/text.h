#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kc {

std::string_view trim(std::string_view text);
/// ASCII only, and blind to the locale.
std::string lower(std::string_view text);
/// The pieces between any of `separators`; empty pieces are dropped.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string join(std::span<const std::string> items, std::string_view separator = ", ");

/// A finite number in C notation that fills all of `text`, whatever the locale.
std::optional<double> parseNumber(std::string_view text);
/// The shortest text that parses back to `value`; whole numbers have no exponent.
std::string formatNumber(double value);
/// "1 row", "3 rows".
std::string counted(std::size_t count, std::string_view noun);

/// ` Did you mean "a" or "b"?` for the `names` nearest to `typed`, or nothing when none is near.
std::string suggestion(std::string_view typed, std::span<const std::string> names);

} // namespace kc
