#include "core/ptx/observe/sampling.h"

#include "core/ptx/machine/block.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace kc::ptx {
namespace {

using Point = std::array<Word, 3>;

/// The interpreter's own time for a block, a page and a sector, in warp instructions.
constexpr double blockEffort = 200;
constexpr double pageEffort = 200;
constexpr double sectorEffort = 4;
/// Sampling goes on, up to this many times the effort, while the blocks differ by more than the error allows.
constexpr double mostExtraEffort = 4;
constexpr double wantedError = 0.005;
constexpr Word enoughAlikeBlocks = 512;

/// A box of blocks that are expected to behave alike.
struct Stratum {
    Point first;
    Point extent;

    Word size() const { return extent[0] * extent[1] * extent[2]; }
};

std::vector<Stratum> strataOf(const Point& shape)
{
    std::vector<Stratum> strata{{{}, shape}};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const Word length = shape.at(axis);
        const std::array cuts{Word{0}, Word{1}, std::max<Word>(1, length - 1), length};
        std::vector<Stratum> parts;
        for (Stratum part : strata) {
            for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
                part.first.at(axis) = cuts.at(i);
                part.extent.at(axis) = cuts.at(i + 1) - cuts.at(i);
                if (part.size() != 0) {
                    parts.push_back(part);
                }
            }
        }
        strata = std::move(parts);
    }
    return strata;
}

/// Steps of this length visit each block of the stratum once. Each axis moves by a different irrational share of its
/// extent, so that the first few steps already spread evenly.
Word strideOf(const Stratum& stratum)
{
    constexpr std::array shares{std::numbers::phi - 1, std::numbers::sqrt2 - 1, std::numbers::sqrt3 - 1};
    Word stride = 0;
    for (std::size_t axis = shares.size(); axis-- > 0;) {
        const Word extent = stratum.extent.at(axis);
        stride = stride * extent + static_cast<Word>(shares.at(axis) * static_cast<double>(extent));
    }
    while (std::gcd(stride, stratum.size()) != 1) {
        ++stride;
    }
    return stride;
}

/// The mean and spread of the blocks' instruction counts.
struct Spread {
    double count = 0;
    double sum = 0;
    double squares = 0;

    double errorOfMean() const
    {
        return std::sqrt(std::max(0.0, squares - sum * sum / count) / (count * std::max(1.0, count - 1)));
    }
    bool isSettled() const { return errorOfMean() <= wantedError * sum / count; }
};

class Sampler {
public:
    Sampler(const Grid& grid, const Progress& progress)
        : m_grid(grid), m_progress(progress),
          m_shape{static_cast<Word>(grid.shape.x), static_cast<Word>(grid.shape.y), static_cast<Word>(grid.shape.z)},
          m_recorder(grid.module.instructionCount, grid.memory.regionCount()),
          m_block(grid, &m_recorder, [&progress] { progress.check(); }), m_sample{m_recorder.takeTally()}
    {
        m_sample.novelty.assign(grid.memory.regionCount(), {1, 1, 1});
    }

    void runAll()
    {
        for (Word index = 0; index < m_grid.blockCount(); ++index) {
            m_progress.advance(index, m_grid.blockCount());
            run(index);
        }
        m_sample.total.add(m_recorder.takeTally(), 1);
    }

    /// Runs the middle block and the one before it along each axis. These stand only for themselves.
    void runProbes()
    {
        for (const Point& point : probes()) {
            if (!m_probed.contains(linear(point))) {
                run(linear(point));
            }
        }
        m_sample.total.add(m_recorder.takeTally(), 1);
    }

    void runStrata(double effort)
    {
        const std::vector<Stratum> strata = strataOf(m_shape);
        for (std::size_t i = 0; i < strata.size(); ++i) {
            m_progress.advance(i, strata.size());
            const double share = static_cast<double>(strata[i].size()) / static_cast<double>(m_grid.blockCount());
            runStratum(strata[i], share, effort);
        }
    }

    Sample finish()
    {
        measureNovelty();
        m_sample.coverage = m_recorder.coverage();
        m_sample.hottestAtomic = m_recorder.hottestAtomic(static_cast<double>(m_grid.blockCount()) /
                                                          static_cast<double>(m_sample.blocksRun));
        m_sample.error = m_variance == 0 ? 0 : std::sqrt(m_variance) / m_instructions;
        return std::move(m_sample);
    }

private:
    Word linear(const Point& point) const { return (point[2] * m_shape[1] + point[1]) * m_shape[0] + point[0]; }

    std::array<Point, 4> probes() const
    {
        const Point middle{m_shape[0] / 2, m_shape[1] / 2, m_shape[2] / 2};
        std::array points{middle, middle, middle, middle};
        for (std::size_t axis = 0; axis < middle.size(); ++axis) {
            points.at(axis).at(axis) -= std::min<Word>(1, middle.at(axis));
        }
        return points;
    }

    /// Gives the block's warp instructions.
    double run(Word index)
    {
        const Word pagesBefore = m_grid.memory.touchedPages();
        const Word instructions = m_block.run(index);
        std::vector<Word> sectors = m_recorder.finishBlock();
        m_spent += static_cast<double>(instructions) + blockEffort +
                   sectorEffort * static_cast<double>(sectors.size()) +
                   pageEffort * static_cast<double>(m_grid.memory.touchedPages() - pagesBefore);
        ++m_sample.blocksRun;
        m_sample.instructionsRun += instructions;
        if (std::ranges::any_of(probes(), [&](const Point& point) { return linear(point) == index; })) {
            std::ranges::sort(sectors);
            m_probed[index] = std::move(sectors);
        }
        return static_cast<double>(instructions);
    }

    void runStratum(const Stratum& stratum, double share, double effort)
    {
        const auto blockAt = [&](Word place) {
            const Point& extent = stratum.extent;
            return linear({stratum.first[0] + place % extent[0], stratum.first[1] + place / extent[0] % extent[1],
                           stratum.first[2] + place / extent[0] / extent[1]});
        };
        const double fewest = share > 0.1 ? 3 : 1;
        const double start = m_spent;
        const Word stride = strideOf(stratum);
        Spread spread;
        for (Word step = 0, place = stratum.size() / 2; step < stratum.size();
             ++step, place = (place + stride) % stratum.size()) {
            if (m_probed.contains(blockAt(place))) {
                continue;
            }
            const double instructions = run(blockAt(place));
            spread = {spread.count + 1, spread.sum + instructions, spread.squares + instructions * instructions};
            const double spent = (m_spent - start) / (share * effort);
            const bool enough = spread.isSettled() && (spent >= 1 || spread.count >= enoughAlikeBlocks);
            if (spread.count >= fewest && (enough || spent >= mostExtraEffort)) {
                break;
            }
        }
        if (spread.count > 0) {
            const auto population = static_cast<double>(stratum.size() - probesIn(stratum));
            m_sample.total.add(m_recorder.takeTally(), population / spread.count);
            m_instructions += population * spread.sum / spread.count;
            m_variance += std::pow(population * spread.errorOfMean(), 2) * (1 - spread.count / population);
        }
    }

    Word probesIn(const Stratum& stratum) const
    {
        return static_cast<Word>(std::ranges::count_if(m_probed, [&](const auto& probe) {
            const Word index = probe.first;
            return index % m_shape[0] - stratum.first[0] < stratum.extent[0] &&
                   index / m_shape[0] % m_shape[1] - stratum.first[1] < stratum.extent[1] &&
                   index / m_shape[0] / m_shape[1] - stratum.first[2] < stratum.extent[2];
        }));
    }

    void measureNovelty()
    {
        const std::vector<Word>& middle = m_probed.at(linear(probes().back()));
        for (std::size_t axis = 0; axis < m_shape.size(); ++axis) {
            const std::vector<Word>& before = m_probed.at(linear(probes().at(axis)));
            std::map<Word, std::pair<double, double>> freshOfAll;
            for (const Word sector : middle) {
                auto& [fresh, all] = freshOfAll[regionOf(sector * sectorBytes)];
                fresh += std::ranges::binary_search(before, sector) ? 0 : 1;
                all += 1;
            }
            for (const auto& [region, counts] : freshOfAll) {
                m_sample.novelty[region].at(axis) = counts.first / counts.second;
            }
        }
    }

    const Grid& m_grid;
    const Progress& m_progress;
    Point m_shape;
    Recorder m_recorder;
    Block m_block;
    Sample m_sample;
    std::map<Word, std::vector<Word>> m_probed; ///< each probe's sectors, by its block
    double m_spent = 0;
    double m_instructions = 0;
    double m_variance = 0;
};

} // namespace

Sample sampleGrid(const Grid& grid, std::optional<double> effort, const Progress& progress)
{
    Sampler sampler(grid, progress);
    if (effort) {
        sampler.runProbes();
        sampler.runStrata(*effort);
    } else {
        sampler.runAll();
    }
    return sampler.finish();
}

} // namespace kc::ptx
