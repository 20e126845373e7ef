#pragma once

#include "core/ptx/machine/lanes.h"

namespace kc::ptx {

/// The interpreter's generic addresses. Each allocation has a region to itself and starts in the middle of it, so an
/// index that runs off either end cannot land in a neighbour. Only shared memory has addresses of its own, from 0.
enum Region : Word { NullRegion, SharedRegion, LocalRegion, CodeRegion, ParameterRegion, FirstVariableRegion };

constexpr int regionBits = 40;
constexpr Word largestAllocation = Word{1} << (regionBits - 1);

constexpr Word regionOf(Word address)
{
    return address >> regionBits;
}

constexpr Word startOf(Word region)
{
    return (region << regionBits) + largestAllocation;
}

} // namespace kc::ptx
