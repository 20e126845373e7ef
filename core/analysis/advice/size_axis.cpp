#include "core/analysis/advice/size_axis.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/domain/params.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace kc {
namespace {

constexpr std::size_t mostTypedSizes = 1000;

std::vector<std::string> namesSetBy(const std::string& typed, const std::vector<Param>& known)
{
    const auto has = [&](std::string_view name) { return std::ranges::count(known, name, &Param::name) != 0; };
    if (!has(typed) && lower(typed) == "n" && (has("n") || (has("rows") && has("cols")))) {
        return has("n") ? std::vector<std::string>{"n"} : std::vector<std::string>{"rows", "cols"};
    }
    return {typed};
}

std::vector<std::string> varyingNumbers(std::span<const std::string> sizes)
{
    std::vector<std::string> names;
    for (const Param& first : parseParams(sizes.front())) {
        std::set<std::optional<double>> magnitudes;
        for (const std::string& size : sizes) {
            const std::vector<Param> params = parseParams(size);
            const auto same = std::ranges::find(params, first.name, &Param::name);
            magnitudes.insert(same == params.end() ? std::nullopt : same->magnitude());
        }
        if (magnitudes.size() > 1 && !magnitudes.contains(std::nullopt)) {
            names.push_back(first.name);
        }
    }
    return names;
}

} // namespace

std::vector<std::string> typedSizes(std::string_view typed, std::string_view known)
{
    std::vector<std::string> order;
    std::map<std::string, std::vector<std::string>> values;
    for (const Param& param : parseParams(typed)) {
        if (split(param.value, ",").empty()) {
            throw UsageError(fmt::format(R"("{}" has no value. Write it as in n=1024, or n=256,1024.)", param.name));
        }
        if (!values.contains(param.name)) {
            order.push_back(param.name);
        }
        for (const std::string_view value : split(param.value, ",")) {
            values[param.name].emplace_back(value);
        }
    }
    std::vector<std::string> sizes{""};
    for (const std::string& name : order) {
        if (sizes.size() * values[name].size() > mostTypedSizes) {
            throw UsageError(fmt::format("The parameters make more than {} sizes. Give fewer.", mostTypedSizes));
        }
        std::vector<std::string> longer;
        for (const std::string& size : sizes) {
            for (const std::string& value : values[name]) {
                std::string text = size;
                for (const std::string& set : namesSetBy(name, parseParams(known))) {
                    text += fmt::format(" {}={}", set, value);
                }
                longer.push_back(formatParams(parseParams(text)));
            }
        }
        sizes = std::move(longer);
    }
    return sizes;
}

std::vector<std::string> commonSizes(std::span<const std::vector<std::string>> known)
{
    std::vector<std::string> common = known.front();
    for (const std::vector<std::string>& other : known) {
        std::erase_if(common, [&](const std::string& size) {
            return std::ranges::count(other, paramsKey(size), paramsKey) == 0;
        });
    }
    return common.empty() ? known.front() : common;
}

SizeAxis axisOf(std::vector<std::string> sizes)
{
    SizeAxis axis{.names = varyingNumbers(sizes)};
    std::set<std::pair<double, std::string>> ordered;
    for (std::string& size : sizes) {
        double product = axis.names.empty() ? static_cast<double>(ordered.size() + 1) : 1;
        for (const Param& param : parseParams(size)) {
            product *= std::ranges::count(axis.names, param.name) == 0 ? 1 : *param.magnitude();
        }
        ordered.emplace(product, std::move(size));
    }
    for (const auto& [value, size] : ordered) {
        axis.values.push_back(value);
        axis.params.push_back(size);
    }
    return axis;
}

} // namespace kc
