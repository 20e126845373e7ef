#include "core/formats/io/numbers.h"

#include "core/base/text.h"
#include "core/formats/io/encoding.h"

#include <algorithm>

namespace kc {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

/// The length of the thousands separator that `text` starts with, or 0.
std::size_t separatorLength(std::string_view text, DecimalMark mark)
{
    const std::string_view otherMark = mark == DecimalMark::Point ? "," : ".";
    for (const std::string_view separator :
         std::to_array<std::string_view>({otherMark, " ", "'", "_", "\u00A0", "\u202F", "\u2009", "\u2019"})) {
        if (text.starts_with(separator)) {
            return separator.size();
        }
    }
    return 0;
}

std::string_view takeDigits(std::string_view& text)
{
    const std::string_view digits = text.substr(0, text.find_first_not_of(decimalDigits));
    text.remove_prefix(digits.size());
    return digits;
}

} // namespace

std::optional<double> parseGrouped(std::string_view text, DecimalMark mark)
{
    if (mark == DecimalMark::Point || text.find('.') == std::string_view::npos) {
        if (const std::optional<double> plain = parseNumber(text)) {
            return plain;
        }
    }

    std::string plain(text.substr(0, text.starts_with('-') || text.starts_with('+') ? 1 : 0));
    text.remove_prefix(plain.size());
    const std::string_view first = takeDigits(text);
    plain += first;
    while (const std::size_t separator = separatorLength(text, mark)) {
        text.remove_prefix(separator);
        const std::string_view group = takeDigits(text);
        const bool lakh = group.size() == 2 && text.starts_with(',') && mark == DecimalMark::Point; // 10,48,576
        if (first.empty() || first.size() > 3 || first.starts_with('0') || (group.size() != 3 && !lakh)) {
            return std::nullopt;
        }
        plain += group;
    }
    if (text.starts_with(mark == DecimalMark::Point ? '.' : ',')) {
        text.remove_prefix(1);
        plain += '.';
    }
    return parseNumber(plain.append(text));
}

bool isFigure(std::string_view text)
{
    return parseGrouped(text, DecimalMark::Point) || parseGrouped(text, DecimalMark::Comma);
}

std::optional<DecimalMark> decimalMarkOf(std::string_view text)
{
    const bool withPoint = parseGrouped(text, DecimalMark::Point).has_value();
    if (withPoint == parseGrouped(text, DecimalMark::Comma).has_value()) {
        return std::nullopt;
    }
    return withPoint ? DecimalMark::Point : DecimalMark::Comma;
}

bool mayGroupWithPoint(std::string_view text)
{
    return text.find('.') != std::string_view::npos && text.find_first_of("eE") == std::string_view::npos &&
           !decimalMarkOf(text) && isFigure(text);
}

std::string ambiguousNumber(std::string_view text)
{
    return excerpt(text) +
           " may be a fraction or thousands, and no other number shows which. Give --decimal point or --decimal comma.";
}

std::optional<double> timesTenTo(std::optional<double> value, int exponent)
{
    if (!value || exponent == 0) {
        return value;
    }
    std::string digits = formatNumber(*value);
    if (const std::size_t e = digits.find('e'); e != std::string::npos) {
        exponent += static_cast<int>(*parseNumber(digits.substr(e + 1)));
        digits.erase(e);
    }
    return parseNumber(digits + 'e' + std::to_string(exponent));
}

bool meansUnknown(std::string_view text)
{
    constexpr auto spellings = std::to_array<std::string_view>(
        {"", "n/a", "na", "#n/a", "nan", "-nan", "(!) nan", "(!) n/a", "none", "null", "-", "–", "—"});
    constexpr std::size_t longest = 7;
    const bool digitFirst = !text.empty() && text.front() >= '0' && text.front() <= '9';
    return !digitFirst && text.size() <= longest && std::ranges::count(spellings, lower(text)) > 0;
}

} // namespace kc
