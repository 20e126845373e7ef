#include "core/models/demand/traced_sizes.h"

#include "core/domain/params.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace kc {
namespace {

bool hasParam(const TracedSize& size, const Param& param)
{
    return std::ranges::count(parseParams(size.params), param) != 0;
}

/// The logarithm of the product of the parameters.
double logSizeOf(const std::vector<Param>& params)
{
    double sum = 0;
    for (const Param& param : params) {
        sum += std::log(param.magnitude().value_or(1));
    }
    return sum;
}

/// The largest size's parameters with the given ones in their place; nothing if one of those was never varied.
std::optional<std::vector<Param>> resizedParams(const TracedKernel& kernel, const std::vector<Param>& given)
{
    std::vector<Param> params = parseParams(kernel.sizes.back().params);
    for (const Param& param : given) {
        const auto own = std::ranges::find(params, param.name, &Param::name);
        if (own == params.end() || (*own != param && (!param.magnitude() || hasParam(kernel.sizes.front(), *own)))) {
            return std::nullopt;
        }
        *own = param;
    }
    return params;
}

double blended(double from, double to, double share)
{
    return from > 0 && to > 0 ? std::round(from * std::pow(to / from, share)) : std::min(from, to);
}

void blend(Work& work, const Work& to, double share)
{
    for (const auto count : workCounts) {
        work.*count = blended(*(work.*count), *(to.*count), share);
    }
    work.dramBytes = std::min(work.dramBytes, work.l2Bytes); // the step at L2's size must not be extrapolated
}

void blend(TracedLaunch& traced, const TracedLaunch& to, double share)
{
    constexpr double mostBlocks = 1e15;
    blend(traced.occupied, to.occupied, share);
    const double blocks = blended(traced.launch.grid->volume(), to.launch.grid->volume(), share);
    traced.launch.grid = Dim3{std::llround(std::clamp(blocks, 1.0, mostBlocks))};
}

TracedCase caseBetweenSizes(const TracedKernel& kernel, const std::vector<Param>& params, const Gpu& gpu)
{
    const auto logSize = [](const TracedSize& size) { return logSizeOf(parseParams(size.params)); };
    const auto above =
        std::ranges::lower_bound(kernel.sizes.begin() + 1, kernel.sizes.end() - 1, logSizeOf(params), {}, logSize);
    const TracedSize& below = *(above - 1);
    const double span = logSize(*above) - logSize(below);
    const double share = span == 0 ? 0 : (logSizeOf(params) - logSize(below)) / span;
    TracedCase result = caseOfSize(below, gpu);
    const TracedCase larger = caseOfSize(*above, gpu);
    blend(result.counted, larger.counted, share);
    blend(result.whole, larger.whole, share);
    for (std::size_t i = 0; i < result.stages.size(); ++i) {
        blend(result.stages[i], larger.stages.at(i), share);
    }
    result.params = formatParams(params);
    result.assumptions.push_back(
        fmt::format("The counts are scaled from those at {} and at {}.", below.params, above->params));
    return result;
}

} // namespace

TracedCase tracedCase(const TracedKernel& kernel, const std::string& params, const Gpu& gpu)
{
    const std::vector<Param> given = parseParams(params);
    for (const TracedSize& size : std::views::reverse(kernel.sizes)) {
        if (std::ranges::all_of(given, [&](const Param& param) { return hasParam(size, param); })) {
            return caseOfSize(size, gpu);
        }
    }
    if (const std::optional<std::vector<Param>> resized = resizedParams(kernel, given)) {
        return caseBetweenSizes(kernel, *resized, gpu);
    }
    return {.params = params,
            .obstacle = fmt::format(R"(It was not traced with parameters like "{}". The largest size has "{}".)",
                                    params, kernel.sizes.back().params)};
}

} // namespace kc
