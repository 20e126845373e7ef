#pragma once

#include "core/domain/trace_counts.h"
#include "core/ptx/machine/access.h"

#include <span>

namespace kc::ptx {

/// The sectors that one request to global memory touches, in order of address.
class Coalesced {
public:
    struct Sector {
        Word index;
        std::uint32_t bytes; ///< a bit for each
    };

    Coalesced(const Access& access, LaneMask lanes);

    std::span<const Sector> sectors() const { return std::span(m_sectors).first(m_count); }
    Word usedBytes() const;
    Word lines() const;

private:
    std::array<Sector, laneCount> m_sectors;
    std::size_t m_count = 0;
};

/// Whether the step from each lane's address to the next keeps changing.
bool isIrregular(const Access& access, LaneMask lanes);

struct Wavefronts {
    unsigned actual = 0;
    unsigned ideal = 0;
};

/// The passes through shared memory's 32 banks that a request of `bytes` for each lane takes.
Wavefronts wavefrontsOf(const Access& access, LaneMask lanes, unsigned bytes);

} // namespace kc::ptx
