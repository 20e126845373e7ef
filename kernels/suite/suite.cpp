#include "core/base/error.h"
#include "core/base/text.h"
#include "core/domain/params.h"
#include "kernels/suite/plans.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace kc::suite {

std::int64_t Sizes::operator[](std::string_view name) const
{
    for (const Param& param : parseParams(m_params)) {
        const double value = parseNumber(param.value).value_or(-1);
        if (param.name == name && value >= 0 && value <= std::numeric_limits<std::int32_t>::max() &&
            value == std::floor(value)) {
            return static_cast<std::int64_t>(value);
        }
    }
    throw Error(fmt::format("\"{}\" needs a whole number {} below 2^31.", m_params, name));
}

std::span<const Kernel> kernels()
{
    static const std::vector<Kernel> all = [] {
        std::vector<Kernel> list;
        for (const auto group :
             {vectorKernels, reductionKernels, matrixKernels, convolutionKernels, winogradKernels, resizeKernels}) {
            std::ranges::move(group(), std::back_inserter(list));
        }
        return list;
    }();
    return all;
}

const Kernel& kernelNamed(std::string_view name)
{
    const auto found = std::ranges::find(kernels(), name, &Kernel::name);
    if (found == kernels().end()) {
        std::vector<std::string> names;
        std::ranges::transform(kernels(), std::back_inserter(names), &Kernel::name);
        throw Error(fmt::format(R"(The suite has no kernel "{}".{})", name, suggestion(name, names)));
    }
    return *found;
}

void checkParams(const Kernel& kernel, std::string_view params)
{
    const std::vector<Param> example = parseParams(kernel.sizes.front());
    const Sizes sizes(params);
    const bool valid =
        std::ranges::all_of(example, [&](const Param& param) { return sizes[param.name] > 0 || !param.magnitude(); });
    if (!valid || parseParams(params).size() != example.size()) {
        throw Error(
            fmt::format(R"({} takes parameters like "{}", not "{}".)", kernel.name, kernel.sizes.front(), params));
    }
}

} // namespace kc::suite
