#include "core/ptx/machine/block.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace kc::ptx {
namespace {

constexpr Word instructionsBetweenStopChecks = 1 << 16;

} // namespace

Block::Block(const Grid& grid, Recorder* recorder, std::function<void()> checkStop)
    : m_grid(grid), m_recorder(recorder), m_checkStop(std::move(checkStop)),
      m_shared(grid.staticSmemBytes + grid.dynamicSmemBytes), m_parameters(grid.parameters)
{
    while (m_warps.size() * laneCount < threads()) {
        m_warps.emplace_back(*this, m_warps.size());
    }
}

Word Block::run(Word linearIndex)
{
    const auto width = static_cast<Word>(m_grid.shape.x);
    const auto height = static_cast<Word>(m_grid.shape.y);
    m_index = {linearIndex % width, linearIndex / width % height, linearIndex / width / height};
    m_barriers = {};
    m_liveThreads = threads();
    m_instructions = 0;
    m_nextStopCheck = 0;
    std::ranges::fill(m_shared, std::byte{});
    try {
        std::ranges::for_each(m_warps, &Warp::start);
    } catch (const Fault& fault) {
        throw Error(m_grid.module.placeOf(m_grid.kernel, m_grid.kernel.code.front()) + ": " + fault.message);
    }
    while (m_liveThreads != 0) {
        bool ran = false;
        for (Warp& warp : m_warps) {
            ran = warp.run() || ran;
        }
        if (!ran) {
            reportDeadlock();
        }
    }
    return m_instructions;
}

void Block::checkBudget()
{
    if (m_instructions >= m_nextStopCheck) {
        m_checkStop();
        m_nextStopCheck = m_instructions + instructionsBetweenStopChecks;
    }
    if (m_instructions > m_grid.limits.blockInstructions) {
        throw Fault{fmt::format("this loop had not ended after {} warp instructions in one block. It is endless, waits "
                                "for another block, or needs a larger instruction limit.",
                                m_grid.limits.blockInstructions)};
    }
}

void Block::arrive(Word barrier, Word threads, Word expected, Word votes)
{
    if (barrier >= m_barriers.size()) {
        throw Fault{fmt::format("there is no barrier {}; a block has {}.", barrier, m_barriers.size())};
    }
    Barrier& state = m_barriers[barrier];
    state = {state.arrived + threads, expected, state.votes + votes};
    releaseIfComplete(barrier);
}

void Block::exited(Word threads)
{
    m_liveThreads -= threads;
    for (Word barrier = 0; barrier < m_barriers.size(); ++barrier) {
        releaseIfComplete(barrier);
    }
}

void Block::releaseIfComplete(Word barrier)
{
    Barrier& state = m_barriers[barrier];
    if (state.arrived == 0 || state.arrived < (state.expected == 0 ? m_liveThreads : state.expected)) {
        return;
    }
    const Barrier complete = std::exchange(state, {});
    for (Warp& warp : m_warps) {
        warp.release(barrier, complete.votes, complete.arrived);
    }
}

void Block::reportDeadlock() const
{
    std::vector<std::string> places;
    for (const Warp& warp : m_warps) {
        for (std::string& place : warp.waitingPlaces()) {
            if (std::ranges::count(places, place) == 0) {
                places.push_back(std::move(place));
            }
        }
    }
    throw Error(fmt::format("{}: deadlock in block ({}, {}, {}): threads wait here for others that never arrive. Every "
                            "thread that a barrier or a warp operation names must reach it.",
                            join(places, " and "), m_index[0], m_index[1], m_index[2]));
}

} // namespace kc::ptx
