#pragma once

#include "core/ptx/parse/instruction.h"

namespace kc::ptx {

/// One request of a warp to memory.
struct Access {
    enum Kind { Load, Store, Atomic };

    const Instruction& instruction;
    Kind kind;
    LaneMask lanes;
    unsigned bytes;  ///< for each lane; a power of two
    Lanes addresses; ///< generic
};

using Pointers = std::array<std::byte*, laneCount>;

/// The generic addresses that [base + offset] in `space` stands for.
Lanes genericAddresses(const Warp& warp, Space space, const Operand& base, Word offset);

inline Access accessOf(const Warp& warp, const Instruction& instruction, Access::Kind kind, LaneMask lanes,
                       unsigned bytes)
{
    return {instruction, kind, lanes, bytes,
            genericAddresses(warp, instruction.space, instruction.address, instruction.offset)};
}

/// Checks an access, records it when tracing, and gives the place of each lane's bytes. Throws a Fault if a GPU would
/// fault or corrupt memory.
Pointers locate(Warp& warp, const Access& access);

} // namespace kc::ptx
