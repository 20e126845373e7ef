#include "core/ptx/observe/remarks.h"

#include <fmt/core.h>

namespace kc::ptx {
namespace {

/// A line is remarked on only if it has this share of the kernel's sectors, wavefronts or splits.
constexpr double notableShare = 0.05;
constexpr double notableConflict = 1.5;
constexpr double notableSamplingError = 0.02;

/// The counts of each line's loads, and apart from them those of its other instructions.
using LineCounts = std::map<std::pair<int, bool>, Counts>;

LineCounts countByLine(const Grid& grid, const Sample& sample)
{
    LineCounts lines;
    for (const Function* const function : grid.module.reachableFrom(grid.kernel)) {
        for (const Instruction& instruction : function->code) {
            const bool inKernelsFile = function->sourceFile == grid.kernel.sourceFile;
            const int line =
                grid.kernel.sourceFile == 0 ? instruction.line : (inKernelsFile ? instruction.sourceLine : 0);
            addWeighted(lines[{line, isLoad(instruction)}], sample.total.sites[instruction.id], 1);
        }
    }
    return lines;
}

void remarkOnLine(int line, bool loads, const Counts& counts, const Trace& trace, std::vector<Remark>& remarks)
{
    const auto notable = [&](Count count) { return counts[count] > notableShare * trace.counts[count]; };
    const auto add = [&](const std::string& text) {
        remarks.push_back({line, line == 0 ? text + " in a header" : fmt::format("{} at line {}", text, line)});
    };
    const bool atomic = counts[Count::GlobalAtomics] + counts[Count::SharedAtomics] > 0;
    const std::string_view verb = loads ? "loads" : (atomic ? "atomics" : "stores");

    const double usedOfSector = counts[Count::UsedBytes] / counts[Count::Sectors];
    if (notable(Count::Sectors) && wastesSectors(counts)) {
        add(fmt::format("{}{} use {:.0f} of every {} bytes",
                        counts[Count::Scattered] > counts[Count::Requests] / 2 ? "scattered " : "", verb, usedOfSector,
                        sectorBytes));
    }
    const double ways = counts[Count::Wavefronts] / counts[Count::IdealWavefronts];
    if (notable(Count::Wavefronts) && ways >= notableConflict) {
        add(fmt::format("shared {} have a {:.0f}-way bank conflict", verb, ways));
    }
    const double laneUse = trace.counts[Count::Threads] / (trace.counts[Count::Warps] * laneCount);
    if (notable(Count::Splits) && laneUse < lowLaneUse) {
        add(fmt::format("{:.0f} of {} lanes are active on average; warps diverge", laneUse * laneCount, laneCount));
    }
    if (notable(Count::GlobalAtomics) && trace.hottestAtomic * laneCount > trace.counts[Count::Requests]) {
        add(fmt::format("one address takes {:.0f} updates in turn from the atomics", trace.hottestAtomic));
    }
    if (notable(Count::LocalBytes) && counts[Count::LocalBytes] > notableShare * trace.counts[Count::UsedBytes]) {
        add(fmt::format("{} move {} of local memory", verb, formatBytes(counts[Count::LocalBytes])));
    }
}

} // namespace

bool isLoad(const Instruction& instruction)
{
    const std::string& opcode = instruction.opcode;
    return opcode.starts_with("ld") || opcode.starts_with("cp.") || opcode.starts_with("wmma.load");
}

std::vector<Remark> remarksOn(const Grid& grid, const Sample& sample, const Trace& trace)
{
    std::vector<Remark> remarks;
    for (const auto& [place, counts] : countByLine(grid, sample)) {
        remarkOnLine(place.first, place.second, counts, trace, remarks);
    }
    if (sample.error > notableSamplingError) {
        remarks.push_back(
            {0, fmt::format("blocks differ so much that the sampled counts are uncertain by about {:.0f}%",
                            100 * sample.error)});
    }
    return remarks;
}

} // namespace kc::ptx
