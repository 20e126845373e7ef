#include "core/jobs/advise/families.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/kernelcast/traced_kernels.h"
#include "core/jobs/data/suite.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {

namespace embedded {
std::string_view scalesTable();
}

namespace {

std::array<bool, 3> precisionOf(const TracedKernel& kernel)
{
    const Work work = workOf(kernel.sizes.front().launches);
    return {work.flopsFp64 > 0, work.flopsFp16 > 0, work.flopsTensor > 0};
}

bool mentions(const Family& family, std::string_view word)
{
    return std::ranges::any_of(family.kernels, [&](const TracedKernel* kernel) {
        return std::ranges::count(split(kernel->id.name, "_"), word) != 0;
    });
}

} // namespace

std::vector<Family> variantFamilies(bool anyPrecision)
{
    std::vector<Family> families;
    const auto enrol = [&](const std::string& name, const TracedKernel& kernel) {
        const auto family = std::ranges::find(families, name, &Family::name);
        if (family == families.end()) {
            families.push_back({name, {&kernel}});
        } else if (anyPrecision || precisionOf(kernel) == precisionOf(*family->kernels.front())) {
            family->kernels.push_back(&kernel);
        }
    };
    for (const TracedKernel& kernel : suiteKernels()) {
        enrol(kernel.family, kernel);
        if (kernel.id.name.starts_with("winograd")) { // its fusions are also a choice of their own
            enrol("winograd", kernel);
        }
    }
    std::erase_if(families, [](const Family& family) { return family.kernels.size() < 2; });
    return families;
}

Family familyNamed(std::string_view typed, bool anyPrecision)
{
    const std::string wanted = lower(typed);
    std::vector<std::string> names;
    std::vector<Family> likely;
    for (Family& family : variantFamilies(anyPrecision)) {
        if (wanted == family.name || wanted == family.name + "s") {
            return std::move(family);
        }
        names.push_back(family.name);
        if (std::ranges::any_of(split(wanted, "_- "), [&](std::string_view word) { return mentions(family, word); })) {
            likely.push_back(std::move(family));
        }
    }
    if (likely.size() != 1) {
        throw Error(fmt::format(R"("{}" is not a family of variants.{} The families are {}.)", typed,
                                suggestion(typed, names), join(names)));
    }
    return likely.front();
}

std::span<const TracedKernel> scaledKernels()
{
    static const std::vector<TracedKernel> kernels = parseTraced(embedded::scalesTable(), "data/scales.json");
    return kernels;
}

std::string_view paddleChoice(double scale)
{
    return scale > paddleGatherScale ? "bilinear_gather" : "bilinear_scatter";
}

} // namespace kc
