#include "core/ptx/observe/requests.h"

#include <algorithm>

namespace kc::ptx {
namespace {

constexpr unsigned bankBytes = 4;
constexpr unsigned bankCount = 32;

/// The most different places that the lanes want from any one bank. Lanes that want the same place share it, unless
/// they are atomics, which take turns.
unsigned deepestBank(const Access& access, LaneMask lanes, unsigned bytes)
{
    const int shift = std::countr_zero(bytes);
    const Word bankMask = bankCount * bankBytes / bytes - 1;
    const bool shares = access.kind != Access::Atomic;
    Word differences = 0;
    const Word first = access.addresses[firstLane(lanes)];
    forEachLane(lanes, [&](Lane lane) { differences |= access.addresses[lane] ^ first; });
    if (shares && differences < lineBytes) { // one row of the banks, which is the usual case
        return 1;
    }
    std::array<std::array<Word, laneCount>, bankCount> places;
    std::array<std::uint8_t, bankCount> depths{};
    unsigned deepest = 0;
    forEachLane(lanes, [&](Lane lane) {
        const Word place = access.addresses[lane] >> shift;
        Word* const queue = places[place & bankMask].data();
        std::uint8_t& depth = depths[place & bankMask];
        if (depth == 0 || !shares || (queue[0] != place && std::find(queue, queue + depth, place) == queue + depth)) {
            queue[depth++] = place;
            deepest = std::max<unsigned>(deepest, depth);
        }
    });
    return deepest;
}

bool matchesPartner(const Access& access, LaneMask lanes, Lane distance)
{
    bool matches = true;
    forEachLane(lanes, [&](Lane lane) {
        const Lane partner = lane ^ distance;
        matches &= (lanes & laneBit(partner)) == 0 || access.addresses[partner] == access.addresses[lane];
    });
    return matches;
}

} // namespace

Coalesced::Coalesced(const Access& access, LaneMask lanes)
{
    if (lanes == 0) {
        return;
    }
    // Most requests are for one address, or for a run of them from the start of a sector.
    const Word first = access.addresses[firstLane(lanes)];
    Word spread = 0;
    Word gaps = lanes == allLanes ? first % sectorBytes : 1;
    forEachLane(lanes, [&](Lane lane) {
        spread |= access.addresses[lane] ^ first;
        gaps |= (access.addresses[lane] - first) ^ (lane << std::countr_zero(access.bytes));
    });
    for (; gaps == 0 && m_count < access.bytes * laneCount / sectorBytes; ++m_count) {
        m_sectors[m_count] = {first / sectorBytes + m_count, ~std::uint32_t{}};
    }
    lanes = gaps == 0 ? 0 : (spread == 0 ? laneBit(firstLane(lanes)) : lanes);

    const auto bytes = static_cast<std::uint32_t>(lowBits(access.bytes));
    forEachLane(lanes, [&](Lane lane) {
        const Sector wanted{access.addresses[lane] / sectorBytes, bytes << access.addresses[lane] % sectorBytes};
        std::size_t place = m_count;
        while (place > 0 && m_sectors[place - 1].index > wanted.index) {
            --place;
        }
        if (place > 0 && m_sectors[place - 1].index == wanted.index) {
            m_sectors[place - 1].bytes |= wanted.bytes;
            return;
        }
        for (std::size_t later = m_count++; later > place; --later) {
            m_sectors[later] = m_sectors[later - 1];
        }
        m_sectors[place] = wanted;
    });
}

Word Coalesced::usedBytes() const
{
    Word bytes = 0;
    for (const Sector& sector : sectors()) {
        bytes += countLanes(sector.bytes);
    }
    return bytes;
}

Word Coalesced::lines() const
{
    constexpr Word sectorsInLine = lineBytes / sectorBytes;
    Word lines = 1;
    for (std::size_t i = 1; i < m_count; ++i) {
        lines += m_sectors[i].index / sectorsInLine != m_sectors[i - 1].index / sectorsInLine ? 1U : 0U;
    }
    return lines;
}

bool isIrregular(const Access& access, LaneMask lanes)
{
    Word previous = 0;
    Word step = 0;
    unsigned changes = 0;
    forEachLane(lanes, [&](Lane lane) {
        changes += access.addresses[lane] - previous != step ? 1U : 0U;
        step = access.addresses[lane] - previous;
        previous = access.addresses[lane];
    });
    constexpr unsigned changesOfAnyStride = 2; // the first two lanes set the step
    return changes > changesOfAnyStride + countLanes(lanes) / 2;
}

Wavefronts wavefrontsOf(const Access& access, LaneMask lanes, unsigned bytes)
{
    // A pass moves 128 bytes, so wide accesses go a half or a quarter of the warp at a time. Loads go twice as many
    // lanes at a time when neighbouring lanes pair up on one address.
    bytes = std::max(bytes, bankBytes);
    unsigned lanesInPass = bankCount * bankBytes / bytes;
    if (bytes > bankBytes && access.kind == Access::Load &&
        (matchesPartner(access, lanes, 1) || matchesPartner(access, lanes, 2))) {
        lanesInPass *= 2;
    }
    Wavefronts wavefronts;
    for (unsigned first = 0; first < laneCount; first += lanesInPass) {
        if (const auto group = static_cast<LaneMask>(lanes & lowBits(lanesInPass) << first); group != 0) {
            wavefronts.actual += deepestBank(access, group, bytes);
            ++wavefronts.ideal;
        }
    }
    return wavefronts;
}

} // namespace kc::ptx
