#include "core/ptx/machine/access.h"

#include "core/ptx/machine/block.h"
#include "core/ptx/observe/recorder.h"

#include <fmt/core.h>

namespace kc::ptx {
namespace {

/// The memory behind one region.
struct Window {
    std::byte* data = nullptr;
    Word bytes = 0;
    bool writable = true;
    Word laneStride = 0;
    Allocation* allocation = nullptr;
};

Window windowOf(Warp& warp, Word region)
{
    Block& block = warp.block();
    if (region == SharedRegion) {
        return {block.shared().data(), block.shared().size()};
    }
    if (region == LocalRegion) {
        return {warp.stack().data(), warp.stack().size() / laneCount, true, warp.stack().size() / laneCount};
    }
    if (region == ParameterRegion) {
        return {block.parameters().data(), block.parameters().size(), false};
    }
    Allocation* const allocation = block.grid().memory.find(region);
    return allocation == nullptr
               ? Window{}
               : Window{allocation->data(), allocation->plan().bytes(), !allocation->isConstant(), 0, allocation};
}

std::string describeOverrun(const Window& window, Word address)
{
    const Word region = regionOf(address);
    const auto offset = static_cast<std::int64_t>(address - startOf(region));
    if (window.allocation != nullptr) {
        const BufferPlan& plan = window.allocation->plan();
        return fmt::format("element {} of {}, which has {} of type {}", offset >> std::countr_zero(sizeOf(plan.type)),
                           plan.name, plan.count, nameOf(plan.type));
    }
    if (region == SharedRegion) {
        return fmt::format("byte {} of shared memory, of which the block has {}", offset, window.bytes);
    }
    if (region == LocalRegion || region == ParameterRegion) {
        return fmt::format("byte {} of {}, which has {}", offset,
                           region == LocalRegion ? "the thread's stack" : "the parameter list", window.bytes);
    }
    return fmt::format("address {:#x}, which is in no buffer", address);
}

void faultIfBad(const Access& access, Lane lane, const Window& window)
{
    constexpr std::array nouns{"load", "store", "atomic"};
    const Word address = access.addresses[lane];
    const Word offset = address - startOf(regionOf(address));
    if (offset >= window.bytes || offset + access.bytes > window.bytes) {
        throw Fault{fmt::format("out-of-bounds {} at {}.", nouns.at(access.kind), describeOverrun(window, address)),
                    lane};
    }
    if (offset % access.bytes != 0) {
        throw Fault{fmt::format("misaligned {}: {} bytes at offset {}.", nouns.at(access.kind), access.bytes, offset),
                    lane};
    }
    if (access.kind != Access::Load && !window.writable) {
        throw Fault{fmt::format("a {} to constant memory.", nouns.at(access.kind)), lane};
    }
}

/// Whether the lanes all stay inside the window and keep their alignment. It has no branch for each lane.
bool staysInside(const Access& access, LaneMask lanes, Word start, const Window& window)
{
    const Word last = window.bytes - access.bytes;
    Word offsets = 0;
    Word room = last;
    forEachLane(lanes, [&](Lane lane) {
        offsets |= access.addresses[lane] - start;
        room |= last - (access.addresses[lane] - start);
    });
    return (offsets | room) < largestAllocation && offsets % access.bytes == 0 &&
           (window.writable || access.kind == Access::Load);
}

void record(Recorder& recorder, const Warp& warp, const Access& access, LaneMask lanes, const Window& window)
{
    const Word region = regionOf(access.addresses[firstLane(lanes)]);
    if (region == SharedRegion) {
        recorder.shared(access, lanes);
    } else if (region == LocalRegion && access.instruction.space != Space::Parameter) {
        recorder.local(access, lanes);
    } else if (window.allocation != nullptr && window.writable) {
        recorder.global(access, lanes, warp.index());
    }
}

} // namespace

Lanes genericAddresses(const Warp& warp, Space space, const Operand& base, Word offset)
{
    const Lanes& bases = warp.read(base);
    const bool isShared = space == Space::Shared;
    const Word mask = lowBits(isShared ? 32 : base.bits);
    const Word start = isShared ? startOf(SharedRegion) : 0;
    Lanes addresses;
    assign(addresses, allLanes, [&](Lane lane) { return ((bases[lane] + offset) & mask) + start; });
    return addresses;
}

Pointers locate(Warp& warp, const Access& access)
{
    Pointers pointers;
    for (LaneMask left = access.lanes; left != 0;) {
        const Word region = regionOf(access.addresses[firstLane(left)]);
        const Word start = startOf(region);
        const Window window = windowOf(warp, region);
        LaneMask lanes = left;
        if (!staysInside(access, lanes, start, window)) {
            // Either a fault, or a generic pointer that takes the lanes to different regions.
            forEachLane(left, [&](Lane lane) {
                if (regionOf(access.addresses[lane]) == region) {
                    faultIfBad(access, lane, window);
                } else {
                    lanes &= ~laneBit(lane);
                }
            });
        }
        forEachLane(lanes, [&](Lane lane) { pointers[lane] = window.data + (access.addresses[lane] - start); });
        if (window.laneStride != 0) {
            forEachLane(lanes, [&](Lane lane) { pointers[lane] += lane * window.laneStride; });
        } else if (window.allocation != nullptr) {
            Memory& memory = warp.block().grid().memory;
            forEachLane(lanes, [&](Lane lane) { memory.touch(*window.allocation, access.addresses[lane] - start); });
        }
        if (Recorder* const recorder = warp.block().recorder()) {
            record(*recorder, warp, access, lanes, window);
        }
        left &= ~lanes;
    }
    return pointers;
}

} // namespace kc::ptx
