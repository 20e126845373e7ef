#include "core/ptx/machine/block.h"
#include "core/ptx/machine/warp.h"

#include <fmt/core.h>

#include <cstring>

namespace kc::ptx {
namespace {

constexpr Word largestStack = Word{512} * 1024; // CUDA's limit on a thread's local memory
constexpr Word deepestCalls = 256;
constexpr Word frameAlignment = 32;

Word extentOf(const Dim3& shape, Word axis)
{
    return static_cast<Word>(axis == 0 ? shape.x : (axis == 1 ? shape.y : shape.z));
}

} // namespace

Warp::Warp(Block& block, Word index)
    : m_block(block), m_index(index), m_constants(block.grid().module.constants.data()),
      m_kernelFrame(std::make_shared<Frame>(Frame{&block.grid().kernel}))
{
    const Dim3& shape = block.grid().block;
    for (Lane lane = 0; lane < laneCount; ++lane) {
        const Word thread = index * laneCount + lane;
        m_threadIndex[0][lane] = thread % extentOf(shape, 0);
        m_threadIndex[1][lane] = thread / extentOf(shape, 0) % extentOf(shape, 1);
        m_threadIndex[2][lane] = thread / extentOf(shape, 0) / extentOf(shape, 1);
    }
}

void Warp::start()
{
    m_live = static_cast<LaneMask>(lowBits(m_block.threads() - m_index * laneCount));
    enter(*m_kernelFrame);
    m_paths.assign(1, {m_kernelFrame, m_kernelFrame->function->code.data(), m_live});
}

void Warp::enter(Frame& frame)
{
    const Word stride = m_stack.size() / laneCount;
    const Word needed = roundUp(frame.base + frame.function->frameBytes, frameAlignment);
    if (needed > largestStack || frame.depth > deepestCalls) {
        throw Fault{"the stack overflows: calls nest too deeply, or local arrays are too large."};
    }
    if (needed > stride) {
        std::vector<std::byte> larger(needed * laneCount);
        for (Lane lane = 0; lane < laneCount && stride != 0; ++lane) {
            std::memcpy(&larger[lane * needed], &m_stack[lane * stride], stride);
        }
        m_stack = std::move(larger);
    }
    frame.registers.resize(frame.function->registerCount);
    for (const Preset& preset : frame.function->presets) {
        Lanes& target = frame.registers[preset.target];
        if (preset.kind == Preset::ThreadIndex) {
            target = m_threadIndex.at(preset.argument);
        } else if (preset.kind == Preset::LaneIndex || preset.kind == Preset::LaneMaskOf) {
            assign(target, allLanes, [&](Lane lane) { return presetValue(preset, frame, lane); });
        } else {
            target.fill(presetValue(preset, frame, 0));
        }
    }
}

Word Warp::presetValue(const Preset& preset, const Frame& frame, Lane lane) const
{
    const Grid& grid = m_block.grid();
    const Word argument = preset.argument;
    switch (preset.kind) {
    case Preset::BlockShape:
        return extentOf(grid.block, argument);
    case Preset::BlockIndex:
        return m_block.index().at(argument);
    case Preset::GridShape:
        return extentOf(grid.shape, argument);
    case Preset::WarpIndex:
        return m_index;
    case Preset::LaneMaskOf:
        return ((argument & 1) != 0 ? lowBits(lane) : 0) | ((argument & 2) != 0 ? laneBit(lane) : 0) |
               ((argument & 4) != 0 ? ~lowBits(lane + 1) : 0);
    case Preset::DynamicSmemBytes:
        return grid.dynamicSmemBytes;
    case Preset::FrameAddress:
        return startOf(LocalRegion) + frame.base + argument;
    case Preset::SharedAddress:
        return grid.sharedOffsets[argument];
    default:
        return lane;
    }
}

void Warp::copySlots(LaneMask lanes, Word from, const Slot& source, Word to, const Slot& target)
{
    const Word bytes = std::min(source.bytes, target.bytes);
    forEachLane(bytes == 0 ? 0 : lanes, [&](Lane lane) {
        std::byte* const stack = &m_stack[lane * (m_stack.size() / laneCount)];
        std::memcpy(stack + to + target.offset, stack + from + source.offset, bytes);
    });
}

void Warp::call(const Path& path, LaneMask active)
{
    const Instruction& instruction = *path.next;
    const std::vector<Function>& functions = m_block.grid().module.functions;
    m_block.checkBudget();
    forEachValue(read(instruction.address), lowBits(64), active, [&](Word address, LaneMask lanes) {
        const Word index = address - startOf(CodeRegion);
        if (index >= functions.size() || functions[index].isKernel) {
            throw Fault{fmt::format("a call to {:#x}, which is not a function.", address), firstLane(lanes)};
        }
        const Function& callee = functions[index];
        if (callee.code.empty()) {
            callBuiltIn(path, callee, lanes);
            return;
        }
        if (callee.parameters.size() != instruction.arguments.size() ||
            callee.results.size() < instruction.results.size()) {
            throw Fault{"this call does not fit the parameters of " + plainName(callee.name) + "."};
        }
        const Frame& caller = *path.frame;
        const Word base = roundUp(caller.base + caller.function->frameBytes, frameAlignment);
        const auto frame =
            std::make_shared<Frame>(Frame{&callee, {}, path.frame, &instruction, base, caller.depth + 1});
        enter(*frame);
        for (std::size_t i = 0; i < callee.parameters.size(); ++i) {
            copySlots(lanes, caller.base, instruction.arguments[i], base, callee.parameters[i]);
        }
        place({frame, callee.code.data(), lanes});
    });
}

void Warp::callBuiltIn(const Path& path, const Function& callee, LaneMask lanes)
{
    if (callee.name == "__assertfail") {
        throw Fault{"an assert() failed.", firstLane(lanes)};
    }
    if (callee.name != "vprintf") { // what printf would print is dropped
        throw Fault{"cannot call " + plainName(callee.name) + ": its code is not in this file.", firstLane(lanes)};
    }
    place({path.frame, path.next + 1, lanes});
}

void Warp::leave(const Path& path, LaneMask active)
{
    const Frame& frame = *path.frame;
    if (!frame.caller) {
        exit(active);
        return;
    }
    for (std::size_t i = 0; i < frame.call->results.size(); ++i) {
        copySlots(active, frame.base, frame.function->results[i], frame.caller->base, frame.call->results[i]);
    }
    place({frame.caller, frame.call + 1, active});
}

} // namespace kc::ptx
