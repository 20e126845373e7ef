#pragma once

#include "core/base/names.h"
#include "core/domain/gpu.h"
#include "core/domain/launch.h"

namespace kc {

enum class Limiter { Warps, Registers, SharedMemory, Blocks };

template <>
struct Names<Limiter> {
    static constexpr auto all = std::to_array<std::string_view>({"warps", "registers", "shared_memory", "blocks"});
};

/// What one block asks of an SM.
struct BlockDemand {
    int threads = 0;
    int registers = 0; ///< per thread
    int smemBytes = 0; ///< without the driver's reserve
    /// The shared memory that the SM is set to. It rises to the next size that the SM offers and that holds one block.
    /// The largest by default.
    std::optional<int> carveout{};
};

struct Occupancy {
    int blocksPerSm = 0; ///< 0 when the kernel cannot launch
    int warpsPerSm = 0;
    double fraction = 0; ///< of the SM's warps
    /// The blocks that each resource alone would allow; the largest int where the kernel uses none of it.
    Per<Limiter, int> limits{};

    /// The resources that allow no more than `blocksPerSm`.
    std::vector<Limiter> limiters() const;
};

/// Theoretical occupancy, with the hardware's allocation granularity.
Occupancy occupancyOf(const Architecture& architecture, const BlockDemand& block);

/// The demand of a launch whose block is known. Unknown registers and shared memory limit nothing.
std::optional<BlockDemand> blockDemand(const Launch& launch);

/// Why no block fits an SM, or nothing if one does.
std::optional<std::string> whyCannotLaunch(const Architecture& architecture, const BlockDemand& block);

} // namespace kc
