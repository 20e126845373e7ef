#include "core/domain/params.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/domain/launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

std::string respelled(std::string_view value)
{
    // Beyond this a double merges neighbouring whole numbers, such as two seeds or addresses.
    constexpr double largestExact = 9e15;
    if (!value.starts_with('0') && std::ranges::all_of(value, [](char c) { return c >= '0' && c <= '9'; })) {
        return std::string(value); // the usual case, a plain whole number
    }
    const std::optional<double> number = parseNumber(value);
    return number && std::abs(*number) < largestExact ? formatNumber(*number) : std::string(value);
}

/// "n=1, m=2" and "n=1;m=2" as "n=1 m=2". A comma before anything but a name and its = belongs to a list of values.
std::string spaced(std::string_view typed)
{
    std::string text(typed);
    for (std::size_t mark = text.find_first_of(",;"); mark != std::string::npos;) {
        const std::size_t next = text.find_first_of(",;", mark + 1);
        const std::string_view rest = trim(std::string_view(text).substr(mark + 1, next - mark - 1));
        if (rest.find('=') < rest.find(' ')) {
            text[mark] = ' ';
        }
        mark = next;
    }
    return text;
}

} // namespace

std::optional<double> Param::magnitude() const
{
    if (const std::optional<double> number = parseNumber(value)) {
        return *number > 0 ? number : std::nullopt;
    }
    const std::optional<Dim3> shape = parseDim3(value);
    return shape ? std::optional(shape->volume()) : std::nullopt;
}

std::vector<Param> parseParams(std::string_view text)
{
    std::vector<Param> params;
    const bool punctuated = text.find(',') != std::string_view::npos || text.find(';') != std::string_view::npos;
    const std::string respaced = punctuated ? spaced(text) : std::string();
    const std::vector<std::string_view> words = split(punctuated ? respaced : text, " \t\r\n");
    params.reserve(words.size());
    for (const std::string_view word : words) {
        const std::size_t equals = word.find('=');
        const std::string_view value = equals == std::string_view::npos ? "" : word.substr(equals + 1);
        params.push_back({std::string(word.substr(0, equals)), respelled(value)});
    }
    return params;
}

std::string formatParams(const std::vector<Param>& params)
{
    std::string text;
    for (const Param& param : params) {
        text.append(text.empty() ? "" : " ").append(param.name);
        if (!param.value.empty()) {
            text.append("=").append(param.value);
        }
    }
    return text;
}

std::string paramsKey(std::string_view text)
{
    std::vector<Param> params = parseParams(text);
    if (!std::ranges::is_sorted(params, {}, &Param::name)) {
        std::ranges::stable_sort(params, {}, &Param::name);
    }
    return formatParams(params);
}

std::vector<std::vector<Param>> expandSizes(std::span<const Param> lists, std::size_t most)
{
    std::vector<std::vector<Param>> byName;
    for (const Param& list : lists) {
        const std::vector<std::string_view> values = split(list.value, ",");
        if (values.empty()) {
            throw UsageError(fmt::format(R"("{}" has no value. Write it as in n=1024, or n=256,1024.)", list.name));
        }
        const auto earlier = std::ranges::find(byName, list.name, [](const auto& own) { return own.front().name; });
        std::vector<Param>& own = earlier == byName.end() ? byName.emplace_back() : *earlier;
        for (const std::string_view value : values) {
            own.push_back({list.name, respelled(value)});
        }
    }

    std::vector<std::vector<Param>> sizes(1);
    for (const std::vector<Param>& values : byName) {
        if (sizes.size() * values.size() > most) {
            throw UsageError(fmt::format("The parameters make more than {} sizes. Give fewer.", most));
        }
        std::vector<std::vector<Param>> longer;
        for (const std::vector<Param>& size : sizes) {
            for (const Param& value : values) {
                longer.emplace_back(size).push_back(value);
            }
        }
        sizes = std::move(longer);
    }
    return sizes;
}

std::vector<Param> inTermsOf(std::string_view known, std::span<const Param> size)
{
    const auto has = [own = parseParams(known)](std::string_view name) {
        return std::ranges::count(own, name, &Param::name) != 0;
    };
    std::vector<Param> params;
    for (const Param& param : size) {
        const bool isSide = !has(param.name) && lower(param.name) == "n";
        if (isSide && has("n")) {
            params.push_back({"n", param.value});
        } else if (isSide && has("rows") && has("cols")) {
            params.insert(params.end(), {{"rows", param.value}, {"cols", param.value}});
        } else {
            params.push_back(param);
        }
    }
    return params;
}

} // namespace kc
