#include "core/analysis/advice/size_axis.h"

#include "core/domain/params.h"

#include <algorithm>
#include <set>

namespace kc {
namespace {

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
