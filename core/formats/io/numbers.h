#pragma once

#include "core/base/names.h"

#include <string>

namespace kc {

enum class DecimalMark { Point, Comma };

template <>
struct Names<DecimalMark> {
    static constexpr auto all = std::to_array<std::string_view>({"point", "comma"});
};

/// A number as a person or a locale writes it: "1,024.5", "1 024,5", "1'024". Thousands separators must group properly.
std::optional<double> parseGrouped(std::string_view text, DecimalMark mark);

/// Whether `text` is a number with either mark.
bool isFigure(std::string_view text);

/// The only mark with which `text` is a number; nothing for "12" and for "1,024", which are numbers with either.
std::optional<DecimalMark> decimalMarkOf(std::string_view text);

/// Whether `text` is like "48.320", which is a whole number where points group thousands.
bool mayGroupWithPoint(std::string_view text);

/// The cause to give for such a number, or for one like "1,024", where nothing shows the mark.
std::string ambiguousNumber(std::string_view text);

/// Moves the decimal point in the digits, so that 0.0123 ms is the very double that 12.3 µs is. Nothing if the value is
/// unknown or the result out of range.
std::optional<double> timesTenTo(std::optional<double> value, int exponent);

/// Whether `text` is empty or one of the ways in which tools write "no value": n/a, None, nan and the like.
bool meansUnknown(std::string_view text);

} // namespace kc
