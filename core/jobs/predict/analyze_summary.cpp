#include "core/jobs/predict/analyze.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace kc {

std::string describeRun(const Analysis& analysis)
{
    const Trace& trace = analysis.trace();
    const bool sampled = trace.blocksRun < trace.launch.grid->volume();
    return fmt::format("{}: a grid of {} with blocks of {}. {}", analysis.kernel.name, formatDim3(*trace.launch.grid),
                       formatDim3(*trace.launch.block),
                       sampled ? fmt::format("The counts are scaled up from {:.0f} blocks.", trace.blocksRun)
                               : "Every block was run.");
}

std::vector<std::pair<std::string, std::string>> describeWork(const Analysis& analysis)
{
    const Work& work = analysis.work;
    const Trace& trace = analysis.trace();
    std::vector<std::pair<std::string, std::string>> rows;
    const auto count = [&](const char* name, std::optional<double> amount) {
        if (amount > 0) {
            rows.emplace_back(name, fmt::format("{:.0f}", *amount));
        }
    };
    const auto bytes = [&](const char* name, std::optional<Bytes> amount) {
        if (amount > 0) {
            rows.emplace_back(name, formatBytes(*amount));
        }
    };
    count("FP32 operations", work.flopsFp32);
    count("FP64 operations", work.flopsFp64);
    count("FP16 operations", work.flopsFp16);
    count("Tensor operations", work.flopsTensor);
    count("Thread instructions", work.instructions);
    count("Atomics", work.atomics);
    bytes("Bytes to move", work.bytes);
    bytes("Working set", work.workingSet);
    count("Global sectors", work.globalSectors);
    count("Shared wavefronts", work.sharedWavefronts);
    bytes("Shared memory a block", trace.launch.smemBytes);
    if (!trace.registers.empty()) {
        const auto [fewest, most] = std::ranges::minmax(std::views::values(trace.registers));
        rows.emplace_back("Registers a thread",
                          fewest == most ? fmt::format("{}", most) : fmt::format("{} to {}", fewest, most));
    }
    rows.emplace_back("Active lanes",
                      fmt::format("{:.1f} of {}", trace.counts[Count::Threads] / trace.counts[Count::Warps], warpSize));
    rows.emplace_back("Pattern", nameOf(*work.pattern));
    return rows;
}

} // namespace kc
