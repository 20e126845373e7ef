#include "core/ptx/observe/recorder.h"

#include "core/ptx/machine/addresses.h"
#include "core/ptx/machine/warp.h"
#include "core/ptx/observe/requests.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kc::ptx {
namespace {

Extent extentOfSector(std::uint32_t read, std::uint32_t written)
{
    const auto bytes = [](std::uint32_t mask) { return static_cast<double>(countLanes(mask)); };
    const auto any = [](std::uint32_t mask) { return mask != 0 ? 1.0 : 0.0; };
    return {bytes(read), bytes(written), bytes(read | written), any(read), any(written), any(read | written)};
}

} // namespace

Tally::Tally(std::size_t instructions, std::size_t regions) : sites(instructions), extents(regions), scattered(regions)
{
}

void Tally::add(const Tally& other, double weight)
{
    for (std::size_t i = 0; i < sites.size(); ++i) {
        addWeighted(sites[i], other.sites[i], weight);
    }
    for (std::size_t i = 0; i < extents.size(); ++i) {
        addWeighted(extents[i], other.extents[i], weight);
    }
    addWeighted(scattered, other.scattered, weight);
    addWeighted(reuse, other.reuse, weight);
}

Recorder::Recorder(std::size_t instructions, std::size_t regions) : m_tally(instructions, regions), m_coverage(regions)
{
}

void Recorder::global(const Access& access, LaneMask lanes, Word warp)
{
    const Coalesced request(access, lanes);
    const auto sectors = static_cast<double>(request.sectors().size());
    const auto usedBytes = static_cast<double>(request.usedBytes());
    Counts& site = m_tally.sites[access.instruction.id];
    site[Count::Requests] += 1;
    site[Count::Sectors] += sectors;
    site[Count::UsedBytes] += usedBytes;
    site[Count::Passes] += static_cast<double>(request.lines());
    if (sectors > 2 * std::ceil(usedBytes / sectorBytes) && isIrregular(access, lanes)) {
        site[Count::Scattered] += 1;
        m_tally.scattered[regionOf(access.addresses[firstLane(lanes)])] += sectors;
    }
    if (access.kind == Access::Atomic) {
        site[Count::GlobalAtomics] += countLanes(lanes);
        contend(access, lanes);
    }

    // Warps run one by one here, but in step on a GPU: so time is each warp's own count of requests.
    const Word now = ++m_warpTimes.at(warp);
    for (const Coalesced::Sector& sector : request.sectors()) {
        Touch& touch = m_inBlock[sector.index];
        if (access.kind == Access::Load && touch.time != 0) {
            const Word gap = std::max(now, touch.time) - std::min(now, touch.time);
            Gaps& gaps = m_gaps.at(static_cast<std::size_t>(std::bit_width(gap)));
            gaps = {gaps.count + 1, gaps.sum + static_cast<double>(gap)};
        }
        if (access.kind == Access::Store && sector.bytes != lowBits(sectorBytes)) {
            site[Count::PartialStores] += 1;
        }
        touch.time = now;
        touch.read |= access.kind == Access::Store ? 0 : sector.bytes;
        touch.written |= access.kind == Access::Load ? 0 : sector.bytes;
    }
}

/// ptxas merges the atomics of a warp that all go to one address.
void Recorder::contend(const Access& access, LaneMask lanes)
{
    forEachValue(access.addresses, lowBits(64), lanes, [&](Word address, LaneMask same) {
        Contention& contention = m_atomics[address];
        contention.updates += same == lanes ? 1 : countLanes(same);
        if (contention.blocks == 0 || contention.lastBlock != m_blocks) {
            ++contention.blocks;
            contention.lastBlock = m_blocks;
        }
    });
}

void Recorder::shared(const Access& access, LaneMask lanes)
{
    const unsigned bytes = access.instruction.mergedBytes.value_or(access.bytes);
    if (bytes == 0) {
        return;
    }
    const Wavefronts wavefronts = wavefrontsOf(access, lanes, bytes);
    Counts& site = m_tally.sites[access.instruction.id];
    site[Count::SharedRequests] += 1;
    site[Count::Wavefronts] += wavefronts.actual;
    site[Count::IdealWavefronts] += wavefronts.ideal;
    site[Count::SharedAtomics] += access.kind == Access::Atomic ? countLanes(lanes) : 0;
}

void Recorder::local(const Access& access, LaneMask lanes)
{
    m_tally.sites[access.instruction.id][Count::LocalBytes] += countLanes(lanes) * access.bytes;
}

void Recorder::cover(Word sector, const Touch& touch)
{
    const Word address = sector * sectorBytes;
    Coverage& coverage = m_coverage[regionOf(address)];
    Touch& ever = m_inLaunch[sector];
    addWeighted(coverage.distinct, extentOfSector(ever.read, ever.written), -1);
    ever = {ever.read | touch.read, ever.written | touch.written};
    addWeighted(coverage.distinct, extentOfSector(ever.read, ever.written), 1);

    const std::array masks{touch.read, touch.written, touch.read | touch.written};
    for (std::size_t i = 0; i < masks.size(); ++i) {
        if (masks.at(i) != 0) {
            coverage.lowest.at(i) = std::min(coverage.lowest.at(i), address + firstLane(masks.at(i)));
            coverage.end.at(i) = std::max(coverage.end.at(i), address + static_cast<Word>(std::bit_width(masks.at(i))));
        }
    }
}

/// The distinct sectors in a window of time w average the sum over all accesses of min(gap, w), over the duration
/// (Denning and Schwartz, CACM 1972). A cache that holds them still has a sector that was last used w ago.
void Recorder::tallyReuse()
{
    const auto duration = static_cast<double>(std::ranges::max(m_warpTimes));
    for (const Gaps& gaps : m_gaps) {
        if (gaps.count == 0) {
            continue;
        }
        const double window = gaps.sum / gaps.count;
        double held = static_cast<double>(m_inBlock.size()) * window;
        for (const Gaps& other : m_gaps) {
            held += std::min(other.sum, other.count * window);
        }
        const double bytes = std::min(held / duration, static_cast<double>(m_inBlock.size())) * sectorBytes;
        const auto size = static_cast<std::size_t>(std::lround(std::log2(std::max(1.0, bytes))));
        m_tally.reuse.at(std::min(size, m_tally.reuse.size() - 1)) += gaps.count;
    }
}

std::vector<Word> Recorder::finishBlock()
{
    std::vector<Word> sectors;
    sectors.reserve(m_inBlock.size());
    for (const auto& [sector, touch] : m_inBlock) {
        addWeighted(m_tally.extents[regionOf(sector * sectorBytes)], extentOfSector(touch.read, touch.written), 1);
        cover(sector, touch);
        sectors.push_back(sector);
    }
    tallyReuse();
    m_inBlock.clear();
    m_warpTimes = {};
    m_gaps = {};
    ++m_blocks;
    return sectors;
}

Tally Recorder::takeTally()
{
    return std::exchange(m_tally, Tally(m_tally.sites.size(), m_tally.extents.size()));
}

double Recorder::hottestAtomic(double scale) const
{
    // Neighbouring blocks share their edges. Only an address that many of the sample hit is common to the grid.
    const Word many = std::max<Word>(m_blocks / 4, std::min<Word>(m_blocks, 5));
    double hottest = 0;
    for (const auto& [address, contention] : m_atomics) {
        hottest = std::max(hottest, contention.updates * (contention.blocks >= many ? scale : 1));
    }
    return hottest;
}

} // namespace kc::ptx
