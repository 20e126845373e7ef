// Profiles each CPU kernel, and then times it at sizes that the profile lacks. It needs an idle machine.

#include "core/jobs/measure/cpu_profile.h"
#include "tests/benchmarks/figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

using namespace kc;

namespace {

/// Half way between each two profiled sizes, where the profile knows least, and two beyond the largest.
std::vector<double> unprofiledSizes(const cpu::Divisible& kernel)
{
    const std::vector<double> profiled = profiledSizes(kernel);
    std::vector<double> sizes;
    for (std::size_t i = 1; i < profiled.size(); ++i) {
        sizes.push_back(std::round(std::sqrt(profiled[i - 1] * profiled[i])));
    }
    sizes.insert(sizes.end(), {std::round(1.2 * profiled.back()), std::round(1.5 * profiled.back())});
    std::erase_if(sizes, [&](double n) { return std::ranges::count(profiled, n) != 0; });
    return sizes;
}

void scoreProfile(const cpu::Divisible& kernel)
{
    const CpuProfile profile = profileCpu(kernel);
    const std::vector<double> sizes = unprofiledSizes(kernel);
    std::vector<double> errors;
    for (const Microseconds time : timeOnCpu(kernel, sizes)) {
        errors.push_back(std::abs(profile.timeFor(cpu::divisionOf(kernel, sizes[errors.size()]).flops()) / time - 1));
    }
    std::ranges::sort(errors);
    const std::string work = fmt::format("{} on the CPU", kernel.name);
    const CpuProfile::Point& largest = profile.points.back();
    test::printFigure(fmt::format("{}: median error at {} unprofiled sizes", work, errors.size()),
                      100 * errors[errors.size() / 2], "%", "at most 15");
    test::printFigure(work + ": worst error", 100 * errors.back(), "%");
    test::printFigure(work + ": at its largest profiled size", rateOf(largest.flops, largest.time), "GFLOP/s");
}

} // namespace

int main()
{
    std::ranges::for_each(cpu::divisibles(), scoreProfile);
}
