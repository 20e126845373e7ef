#pragma once

#include "core/ptx/parse/module.h"

#include <memory>
#include <span>

namespace kc::ptx {

class Block;

/// 32 threads that run an instruction together. Lanes that part at a branch go on as separate paths, and paths that
/// reach the same instruction merge.
class Warp {
public:
    Warp(Block& block, Word index);

    /// Puts its lanes at the top of the kernel.
    void start();
    /// Runs until every lane has exited, waits, or has had its turn. Returns whether any ran.
    bool run();
    /// Lets the lanes that wait at a block barrier go on, with the number of threads there whose predicate held.
    void release(Word barrier, Word votes, Word threads);
    /// "kernel.cu:12 (PTX line 40)" for each place where lanes wait.
    std::vector<std::string> waitingPlaces() const;

    const Lanes& read(const Operand& operand) const
    {
        return (operand.isConstant ? m_constants : m_registers)[operand.index];
    }
    Lanes& write(const Operand& operand) { return m_registers[operand.index]; }
    LaneMask predicate(const Operand& operand) const;

    Block& block() { return m_block; }
    Word index() const { return m_index; }
    LaneMask live() const { return m_live; }
    /// The local memory of each lane in turn.
    std::span<std::byte> stack() { return m_stack; }

private:
    struct Frame {
        const Function* function = nullptr;
        std::vector<Lanes> registers{};
        std::shared_ptr<Frame> caller{};
        const Instruction* call = nullptr;
        Word base = 0; ///< in the stack
        Word depth = 0;
    };

    enum class State { Ready, Yielded, AwaitingLanes, AtBarrier };

    struct Path {
        std::shared_ptr<Frame> frame;
        const Instruction* next = nullptr;
        LaneMask lanes = 0;
        State state = State::Ready;
        Word barrier = 0;
    };

    // Scheduling, in warp.cpp.
    std::optional<Path> takeNext();
    bool passWarpBarriers();
    void place(Path path);
    std::uint32_t nextMeeting(const Path& path) const;
    void follow(Path path);
    void runStraight(Path& path);
    bool membersArrived(const Instruction& instruction, LaneMask active, LaneMask arrived) const;
    void transfer(const Path& path, LaneMask active);
    void branch(const Path& path, LaneMask active);
    void exit(LaneMask lanes);
    void arrive(const Path& path, LaneMask active);

    // Frames, in frames.cpp.
    void enter(Frame& frame);
    Word presetValue(const Preset& preset, const Frame& frame, Lane lane) const;
    void call(const Path& path, LaneMask active);
    void callBuiltIn(const Path& path, const Function& callee, LaneMask lanes);
    void leave(const Path& path, LaneMask active);
    void copySlots(LaneMask lanes, Word from, const Slot& source, Word to, const Slot& target);

    Block& m_block;
    Word m_index;
    LaneMask m_live = 0;
    std::array<Lanes, 3> m_threadIndex{};
    const Lanes* m_constants;
    Lanes* m_registers = nullptr;
    std::shared_ptr<Frame> m_kernelFrame;
    std::vector<Path> m_paths;
    std::vector<std::byte> m_stack;
    Word m_polls = 0;     ///< in this turn
    Word m_turnStart = 0; ///< the block's instruction count
};

/// Calls `action(value, lanes)` for each group of `lanes` that has one value.
template <typename Action>
void forEachValue(const Lanes& values, Word mask, LaneMask lanes, Action action)
{
    while (lanes != 0) {
        const Word value = values[firstLane(lanes)] & mask;
        LaneMask same = 0;
        forEachLane(lanes, [&](Lane lane) { same |= (values[lane] & mask) == value ? laneBit(lane) : 0; });
        action(value, same);
        lanes &= ~same;
    }
}

/// The modes of a Flow::Barrier instruction, whose sources are the barrier, the thread count and a predicate.
enum BarrierMode : unsigned { BarrierSync, BarrierArrive, BarrierCount, BarrierAll, BarrierAny };

} // namespace kc::ptx
