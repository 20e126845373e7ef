#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace kc {
namespace {

/// The fewest edits that turn `pattern` into some stretch of `text`.
std::size_t editsToMatch(std::string_view pattern, std::string_view text)
{
    std::vector<std::size_t> row(text.size() + 1, 0);
    for (const char wanted : pattern) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= text.size(); ++j) {
            const std::size_t substituted = diagonal + (wanted == text[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({substituted, row[j] + 1, row[j - 1] + 1});
        }
    }
    return *std::ranges::min_element(row);
}

} // namespace

std::string_view trim(std::string_view text)
{
    constexpr std::string_view space = " \t\r\n";
    const std::size_t first = text.find_first_not_of(space);
    return first == std::string_view::npos ? std::string_view()
                                           : text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string lower(std::string_view text)
{
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return result;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators)
{
    std::vector<std::string_view> pieces;
    // Not find_first_of, which calls memchr for each letter.
    const auto separates = [&](char letter) { return std::ranges::count(separators, letter) != 0; };
    for (const char* rest = text.begin(); (rest = std::find_if_not(rest, text.end(), separates)) != text.end();) {
        const char* start = std::exchange(rest, std::find_if(rest, text.end(), separates));
        pieces.emplace_back(start, rest);
    }
    return pieces;
}

std::string join(std::span<const std::string> items, std::string_view separator)
{
    std::string result;
    for (const std::string& item : items) {
        result.append(&item == items.data() ? "" : separator).append(item);
    }
    return result;
}

std::optional<double> parseNumber(std::string_view text)
{
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double value = 0.0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    return error == std::errc() && stop == end && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string formatNumber(double value)
{
    return fmt::format("{}", value);
}

std::string counted(std::size_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string suggestion(std::string_view typed, std::span<const std::string> names)
{
    constexpr std::size_t mostShown = 4;
    const std::string pattern = lower(typed);
    std::size_t least = std::min<std::size_t>(3, (pattern.size() + 1) / 4);
    std::vector<std::string> nearest;
    for (const std::string& name : names) {
        const std::size_t edits = editsToMatch(pattern, lower(name));
        if (edits < least) {
            least = edits;
            nearest.clear();
        }
        if (edits == least && !pattern.empty() && nearest.size() < mostShown) {
            nearest.push_back('"' + name + '"');
        }
    }
    return nearest.empty() ? "" : " Did you mean " + join(nearest, " or ") + "?";
}

} // namespace kc
