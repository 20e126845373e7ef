#pragma once

#include "core/domain/gpu.h"

#include <array>
#include <bit>
#include <cstdint>

namespace kc::ptx {

/// A register's untyped bits. Those above its width mean nothing, so every reader narrows it first.
using Word = std::uint64_t;
using Lane = std::size_t;
using LaneMask = std::uint32_t;

constexpr Lane laneCount = warpSize;
constexpr LaneMask allLanes = ~LaneMask{};

/// One register of a whole warp.
struct alignas(64) Lanes : std::array<Word, laneCount> {};

constexpr LaneMask laneBit(Lane lane)
{
    return LaneMask{1} << lane;
}

constexpr Lane firstLane(LaneMask lanes)
{
    return static_cast<Lane>(std::countr_zero(lanes));
}

constexpr unsigned countLanes(LaneMask lanes)
{
    return lanes == allLanes ? warpSize : static_cast<unsigned>(std::popcount(lanes));
}

/// The full warp has a loop of its own, which the compiler vectorises.
template <typename Action>
[[gnu::always_inline]] inline void forEachLane(LaneMask lanes, Action action)
{
    if (lanes == allLanes) {
        for (Lane lane = 0; lane < laneCount; ++lane) {
            action(lane);
        }
        return;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        action(firstLane(lanes));
    }
}

/// Sets the given lanes of `out` to `formula(lane)`, which may read only that same lane of `out`.
template <typename Formula>
[[gnu::always_inline]] inline void assign(Lanes& out, LaneMask lanes, Formula formula)
{
    if (lanes == allLanes) {
#pragma GCC ivdep
        for (Lane lane = 0; lane < laneCount; ++lane) {
            out[lane] = formula(lane);
        }
        return;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        out[firstLane(lanes)] = formula(firstLane(lanes));
    }
}

} // namespace kc::ptx
