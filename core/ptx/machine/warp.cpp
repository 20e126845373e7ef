#include "core/ptx/machine/warp.h"

#include "core/base/error.h"
#include "core/ptx/machine/block.h"
#include "core/ptx/observe/recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace kc::ptx {
namespace {

/// A loop gives way to other lanes and warps after this many polls, in case it waits for one of them. One that polls in
/// a way that cannot be told from other work gives way after the longer count of instructions.
constexpr Word pollsInTurn = 16;
constexpr Word instructionsInTurn = 1 << 20;

bool isWarpBarrier(const Instruction& instruction)
{
    return instruction.opcode == "bar.warp.sync";
}

} // namespace

LaneMask Warp::predicate(const Operand& operand) const
{
    const Lanes& values = read(operand);
    LaneMask lanes = 0;
#pragma GCC unroll 32
    for (Lane lane = 0; lane < laneCount; ++lane) {
        lanes |= static_cast<LaneMask>(values[lane] & 1) << lane;
    }
    return operand.negated ? ~lanes : lanes;
}

bool Warp::run()
{
    for (Path& path : m_paths) {
        path.state = path.state == State::Yielded ? State::Ready : path.state;
    }
    m_polls = 0;
    m_turnStart = m_block.instructions();
    bool ran = false;
    do {
        while (std::optional<Path> path = takeNext()) {
            follow(std::move(*path));
            ran = true;
        }
    } while (passWarpBarriers());
    return ran;
}

std::optional<Warp::Path> Warp::takeNext()
{
    const auto order = [](const Path& path) {
        return std::tuple(path.state != State::Ready, ~path.frame->depth, path.next->rank);
    };
    const auto first = std::ranges::min_element(m_paths, {}, order);
    if (first == m_paths.end() || first->state != State::Ready) {
        return std::nullopt;
    }
    Path path = std::move(*first);
    m_paths.erase(first);
    return path;
}

/// Lanes may meet at different __syncwarp() calls.
bool Warp::passWarpBarriers()
{
    const auto waits = [](const Path& path) { return path.state == State::AwaitingLanes && isWarpBarrier(*path.next); };
    LaneMask arrived = 0;
    for (const Path& path : m_paths) {
        arrived |= waits(path) ? path.lanes : 0;
    }
    bool passed = false;
    for (Path& path : std::exchange(m_paths, {})) {
        m_registers = path.frame->registers.data();
        if (waits(path) && membersArrived(*path.next, path.lanes, arrived)) {
            path = {path.frame, path.next + 1, path.lanes};
            passed = true;
        }
        place(std::move(path));
    }
    return passed;
}

void Warp::place(Path path)
{
    if (path.lanes == 0) {
        return;
    }
    for (Path& other : m_paths) {
        if (other.next == path.next && other.frame == path.frame && other.state != State::AtBarrier &&
            path.state != State::AtBarrier) {
            other.lanes |= path.lanes;
            other.state = path.state == State::Yielded ? State::Yielded : State::Ready;
            return;
        }
    }
    m_paths.push_back(std::move(path));
}

std::uint32_t Warp::nextMeeting(const Path& path) const
{
    std::uint32_t rank = std::numeric_limits<std::uint32_t>::max();
    for (const Path& other : m_paths) {
        if (other.frame == path.frame && other.next->rank > path.next->rank) {
            rank = std::min(rank, other.next->rank);
        }
    }
    return rank;
}

void Warp::follow(Path path)
{
    m_registers = path.frame->registers.data();
    try {
        runStraight(path);
    } catch (const Fault& fault) {
        const Lane lane = fault.lane.value_or(firstLane(path.lanes));
        throw Error(fmt::format("{}: {} Seen in thread ({}, {}, {}) of block ({}, {}, {}).",
                                m_block.grid().module.placeOf(*path.frame->function, *path.next), fault.message,
                                m_threadIndex[0][lane], m_threadIndex[1][lane], m_threadIndex[2][lane],
                                m_block.index()[0], m_block.index()[1], m_block.index()[2]));
    }
}

/// Runs up to a change of flow, or to where another path waits.
void Warp::runStraight(Path& path)
{
    const std::uint32_t meeting = nextMeeting(path);
    Recorder* const recorder = m_block.recorder();
    for (; path.next->rank < meeting; ++path.next) {
        const Instruction& instruction = *path.next;
        const LaneMask active = instruction.guard ? path.lanes & predicate(*instruction.guard) : path.lanes;
        if (instruction.flow == Flow::Collective && !membersArrived(instruction, active, path.lanes)) {
            path.state = State::AwaitingLanes;
            break;
        }
        m_block.count();
        m_polls += instruction.polls ? 1 : 0;
        if (recorder != nullptr) {
            recorder->executed(instruction, active, path.lanes);
        }
        if (active == 0) {
            continue;
        }
        if (instruction.flow > Flow::Collective) {
            transfer(path, active);
            return;
        }
        instruction.run(*this, instruction, active);
    }
    place(path);
}

bool Warp::membersArrived(const Instruction& instruction, LaneMask active, LaneMask arrived) const
{
    if (arrived == m_live) {
        return true;
    }
    const Lanes& members = read(instruction.members);
    Word wanted = 0;
    forEachLane(active, [&](Lane lane) { wanted |= members[lane]; });
    return (wanted & m_live & ~arrived) == 0;
}

void Warp::transfer(const Path& path, LaneMask active)
{
    place({path.frame, path.next + 1, path.lanes & ~active});
    switch (path.next->flow) {
    case Flow::Branch:
        branch(path, active);
        break;
    case Flow::Call:
        call(path, active);
        break;
    case Flow::Return:
        leave(path, active);
        break;
    case Flow::Barrier:
        arrive(path, active);
        break;
    default:
        exit(active);
    }
}

void Warp::branch(const Path& path, LaneMask active)
{
    const Instruction& instruction = *path.next;
    const auto jump = [&](Word choice, LaneMask lanes) {
        if (choice >= instruction.targets.size()) {
            throw Fault{fmt::format("a jump table has no entry {}.", choice), firstLane(lanes)};
        }
        Path taken{path.frame, &path.frame->function->code[instruction.targets[choice]], lanes};
        if (taken.next->rank <= instruction.rank) {
            m_block.checkBudget();
            if (m_polls >= pollsInTurn || m_block.instructions() - m_turnStart > instructionsInTurn) {
                taken.state = State::Yielded;
                m_polls = 0;
                m_turnStart = m_block.instructions();
            }
        }
        place(std::move(taken));
    };
    if (instruction.in.empty()) {
        jump(0, active);
    } else {
        forEachValue(read(instruction.in[0]), lowBits(32), active, jump);
    }
}

void Warp::exit(LaneMask lanes)
{
    m_live &= ~lanes;
    for (Path& path : m_paths) {
        path.state = path.state == State::AwaitingLanes ? State::Ready : path.state;
    }
    m_block.exited(countLanes(lanes));
}

void Warp::arrive(const Path& path, LaneMask active)
{
    const Instruction& instruction = *path.next;
    const Word barrier = read(instruction.in[0])[firstLane(active)] & lowBits(32);
    const Word expected = read(instruction.in[1])[firstLane(active)] & lowBits(32);
    const Word votes = countLanes(active & predicate(instruction.in[2]));
    if (instruction.mode == BarrierArrive) {
        place({path.frame, path.next + 1, active});
    } else {
        place({path.frame, path.next, active, State::AtBarrier, barrier});
    }
    // A barrier with a thread count takes a warp for 32 threads, however many it has.
    m_block.arrive(barrier, expected != 0 && active == m_live ? laneCount : countLanes(active), expected, votes);
}

void Warp::release(Word barrier, Word votes, Word threads)
{
    for (Path& path : std::exchange(m_paths, {})) {
        if (path.state == State::AtBarrier && path.barrier == barrier) {
            const Instruction& instruction = *path.next;
            if (instruction.mode >= BarrierCount) {
                const bool holds = instruction.mode == BarrierAll ? votes == threads : votes != 0;
                const Word result = instruction.mode == BarrierCount ? votes : Word{holds};
                assign(path.frame->registers[instruction.out[0].index], path.lanes, [&](Lane) { return result; });
            }
            path = {path.frame, path.next + 1, path.lanes};
        }
        place(std::move(path));
    }
}

std::vector<std::string> Warp::waitingPlaces() const
{
    std::vector<std::string> places;
    places.reserve(m_paths.size());
    for (const Path& path : m_paths) {
        places.push_back(m_block.grid().module.placeOf(*path.frame->function, *path.next));
    }
    return places;
}

} // namespace kc::ptx
