#include "core/jobs/measure/cpu_profile.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/system/cache_folder.h"
#include "core/system/save_file.h"
#include "core/system/sha256.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>

namespace kc {
namespace {

/// A profile ends where the data is well beyond most caches, or where a run takes about a tenth of a second.
constexpr double leastProfiledFlops = 2e3;
constexpr double mostProfiledFlopsPerThread = 3e9;
constexpr Bytes mostProfiledBytes = 400 * mebibyte;

constexpr std::size_t timingRounds = 5;
constexpr Microseconds timePerRound = 10'000;

std::size_t elementsIn(const cpu::Operand& operand, const cpu::Division& division)
{
    return static_cast<std::size_t>(operand.elementsFor({0, division.rows}).end);
}

std::array<std::size_t, 3> elementsIn(const cpu::Division& division)
{
    return {elementsIn(division.inputs[0], division), elementsIn(division.inputs[1], division),
            elementsIn(division.output, division)};
}

std::string cpuName()
{
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) {
            return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
        }
    }
    return "this CPU";
}

/// Machines that share a home folder each get their own.
std::filesystem::path cpuProfileFile(const cpu::Divisible& kernel)
{
    constexpr std::size_t digits = 12;
    return cacheFolder("cpu") /
           fmt::format("{}-{}-{}.txt", kernel.name, sha256Of(cpuName()).substr(0, digits), cpu::availableThreads());
}

} // namespace

std::vector<Microseconds> timeOnCpu(const cpu::Divisible& kernel, std::span<const double> sizes,
                                    const Progress& progress)
{
    using Clock = std::chrono::steady_clock;
    const auto [first, second, result] = elementsIn(cpu::divisionOf(kernel, std::ranges::max(sizes)));
    const std::vector<float> a(first, 0.5F);
    const std::vector<float> b(second, 0.25F);
    std::vector<float> out(result);
    const unsigned threads = cpu::availableThreads();

    std::vector<std::vector<Microseconds>> runs(sizes.size());
    for (std::size_t turn = 0; turn < timingRounds * sizes.size(); ++turn) {
        progress.advance(turn, timingRounds * sizes.size());
        const cpu::Division division = cpu::divisionOf(kernel, sizes[turn % sizes.size()]);
        std::vector<Microseconds>& own = runs[turn % sizes.size()];
        for (Microseconds spent = 0; spent < timePerRound;) {
            const Clock::time_point start = Clock::now();
            cpu::computeRows(kernel, division, {{a.data(), b.data()}, out.data()}, {0, division.rows}, threads);
            spent += own.emplace_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
        }
    }
    std::vector<Microseconds> times;
    for (std::vector<Microseconds>& own : runs) {
        const auto quartile = own.begin() + std::ssize(own) / 4;
        std::ranges::nth_element(own, quartile);
        times.push_back(*quartile);
    }
    return times;
}

std::vector<double> profiledSizes(const cpu::Divisible& kernel)
{
    constexpr double step = 1.02;
    std::vector<double> sizes;
    double wanted = leastProfiledFlops;
    for (cpu::Index n = kernel.leastN;; n = std::llround(std::ceil(static_cast<double>(n) * step))) {
        const cpu::Division division = kernel.divide(n);
        const auto [first, second, result] = elementsIn(division);
        if (division.flops() > mostProfiledFlopsPerThread * cpu::availableThreads() ||
            static_cast<Bytes>((first + second + result) * sizeof(float)) > mostProfiledBytes) {
            return sizes;
        }
        if (division.flops() >= wanted) {
            sizes.push_back(static_cast<double>(n));
            wanted = 2 * division.flops();
        }
    }
}

CpuProfile profileCpu(const cpu::Divisible& kernel, const Progress& progress)
{
    CpuProfile profile{cpuName(), cpu::availableThreads()};
    const std::vector<double> sizes = profiledSizes(kernel);
    for (const Microseconds time : timeOnCpu(kernel, sizes, progress)) {
        profile.points.push_back({cpu::divisionOf(kernel, sizes[profile.points.size()]).flops(), time});
    }
    return profile;
}

std::optional<CpuProfile> storedCpuProfile(const cpu::Divisible& kernel)
{
    CpuProfile profile{cpuName(), cpu::availableThreads()};
    std::ifstream file(cpuProfileFile(kernel));
    for (const double n : profiledSizes(kernel)) {
        double storedN = 0;
        Microseconds time = 0;
        if (!(file >> storedN >> time) || storedN != n || time <= 0) {
            return std::nullopt;
        }
        profile.points.push_back({cpu::divisionOf(kernel, n).flops(), time});
    }
    return profile;
}

void storeCpuProfile(const cpu::Divisible& kernel, const CpuProfile& profile, const Progress& progress)
{
    try {
        saveFile(cpuProfileFile(kernel), [&](const TextWriter& write) {
            for (std::size_t i = 0; const double n : profiledSizes(kernel)) {
                write(fmt::format("{} {}\n", formatNumber(n), profile.points.at(i++).time));
            }
        });
    } catch (const Error& error) {
        progress.warn(std::string("The CPU's profile was not kept. ") + error.what());
    }
}

} // namespace kc
