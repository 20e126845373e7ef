#include "core/analysis/advice/size_sweep.h"

#include "core/base/even_sample.h"
#include "core/domain/params.h"

#include <algorithm>
#include <map>

namespace kc {
namespace {

/// Nothing unless the parameter grows from each configuration to the next.
std::optional<SizeSweep> sweepAlong(std::span<const std::string> known, const std::string& parameter)
{
    SizeSweep sweep{parameter, {}, {}};
    for (const std::string& text : known) {
        const std::vector<Param> params = parseParams(text);
        const auto found = std::ranges::find(params, parameter, &Param::name);
        const std::optional<double> value = found == params.end() ? std::nullopt : found->magnitude();
        if (!value || (!sweep.values.empty() && *value <= sweep.values.back())) {
            return std::nullopt;
        }
        sweep.params.push_back(text);
        sweep.values.push_back(*value);
    }
    return sweep;
}

/// The longest run of configurations that are `current` but for one parameter.
SizeSweep sweepOfSiblings(std::span<const std::string> known, const std::vector<Param>& current)
{
    std::vector<std::map<double, std::string>> siblings(current.size());
    for (const std::string& text : known) {
        const std::vector<Param> params = parseParams(text);
        for (std::size_t i = 0; params.size() == current.size() && i < params.size(); ++i) {
            const auto same = [&](const Param& a, const Param& b) { return a == b || &a == &params[i]; };
            if (params[i].name == current[i].name && std::ranges::equal(params, current, same) &&
                params[i].magnitude()) {
                siblings[i].emplace(*params[i].magnitude(), text);
            }
        }
    }
    SizeSweep best;
    for (std::size_t i = 0; i < current.size(); ++i) {
        if (siblings[i].size() > best.params.size()) {
            best = {current[i].name, {}, {}};
            for (const auto& [value, text] : siblings[i]) {
                best.values.push_back(value);
                best.params.push_back(text);
            }
        }
    }
    return best;
}

SizeSweep fullSweep(std::span<const std::string> known, const std::vector<Param>& current)
{
    constexpr std::size_t fewestForACurve = 3;
    for (const Param& param : current) {
        if (const std::optional<SizeSweep> sweep = sweepAlong(known, param.name)) {
            return *sweep;
        }
    }
    const SizeSweep siblings = sweepOfSiblings(known, current);
    return siblings.params.size() >= fewestForACurve ? siblings : SizeSweep{{}, {known.begin(), known.end()}, {}};
}

} // namespace

SizeSweep chooseSizeSweep(std::span<const std::string> known, const std::string& current, std::size_t most)
{
    SizeSweep sweep = fullSweep(known, parseParams(current));
    return {sweep.parameter, evenSample(std::move(sweep.params), most), evenSample(std::move(sweep.values), most)};
}

} // namespace kc
