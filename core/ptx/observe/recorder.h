#pragma once

#include "core/domain/trace_counts.h"
#include "core/ptx/machine/access.h"

#include <unordered_map>

namespace kc::ptx {

/// The ways that the distinct part of a buffer is measured.
enum Measure : std::size_t { BytesRead, BytesWritten, BytesTouched, SectorsRead, SectorsWritten, SectorsTouched };
constexpr std::size_t measureCount = 6;
using Extent = std::array<double, measureCount>;

/// Sums over some blocks.
struct Tally {
    std::vector<Counts> sites;     ///< by instruction
    std::vector<Extent> extents;   ///< by region: each block's own, so what blocks share counts several times
    std::vector<double> scattered; ///< sectors, by region
    Reuse reuse{};

    Tally(std::size_t instructions, std::size_t regions);
    void add(const Tally& other, double weight);
};

/// What all the blocks that were run have touched of one buffer.
struct Coverage {
    Extent distinct{};
    std::array<Word, 3> lowest{~Word{}, ~Word{}, ~Word{}}; ///< addresses read, written and touched
    std::array<Word, 3> end{};
};

/// Counts what blocks do, as they run.
class Recorder {
public:
    Recorder(std::size_t instructions, std::size_t regions);

    void executed(const Instruction& instruction, LaneMask active, LaneMask arrived)
    {
        Counts& site = m_tally.sites[instruction.id];
        site[Count::Warps] += 1;
        site[Count::Threads] += countLanes(active);
        if (instruction.flow == Flow::Branch && active != 0 && active != arrived) {
            site[Count::Splits] += 1;
        }
    }

    void global(const Access& access, LaneMask lanes, Word warp);
    void shared(const Access& access, LaneMask lanes);
    void local(const Access& access, LaneMask lanes);

    /// Ends a block. Gives the sectors that it touched, in no order.
    std::vector<Word> finishBlock();
    /// Gives the sums since the last call.
    Tally takeTally();

    const std::vector<Coverage>& coverage() const { return m_coverage; }
    /// The updates that the most contended address takes in turn, where each block run stands for `scale` blocks.
    double hottestAtomic(double scale) const;

private:
    struct Touch {
        std::uint32_t read = 0; ///< a bit for each byte
        std::uint32_t written = 0;
        Word time = 0;
    };

    /// Sectors that were read again after about 2^i requests of a warp.
    struct Gaps {
        double count = 0;
        double sum = 0;
    };

    struct Contention {
        double updates = 0;
        Word blocks = 0;
        Word lastBlock = 0;
    };

    void contend(const Access& access, LaneMask lanes);
    void cover(Word sector, const Touch& touch);
    void tallyReuse();

    Tally m_tally;
    std::vector<Coverage> m_coverage;
    std::unordered_map<Word, Touch> m_inBlock;
    std::unordered_map<Word, Touch> m_inLaunch;
    std::unordered_map<Word, Contention> m_atomics;
    std::array<Word, maxThreadsPerBlock / laneCount> m_warpTimes{};
    std::array<Gaps, 64> m_gaps{};
    Word m_blocks = 0;
};

} // namespace kc::ptx
