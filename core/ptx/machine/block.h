#pragma once

#include "core/ptx/machine/device.h"
#include "core/ptx/machine/warp.h"

namespace kc::ptx {

class Recorder;

/// Runs the blocks of a grid, one after another, in one set of warps and shared memory.
class Block {
public:
    /// `recorder` may be null. `checkStop` is called now and then, and throws to stop the run.
    Block(const Grid& grid, Recorder* recorder, std::function<void()> checkStop);

    /// Takes a linear block index, x fastest. Gives the warp instructions that it ran.
    Word run(Word linearIndex);

    const Grid& grid() const { return m_grid; }
    Recorder* recorder() const { return m_recorder; }
    const std::array<Word, 3>& index() const { return m_index; }
    Word threads() const { return static_cast<Word>(m_grid.block.volume()); }
    std::span<std::byte> shared() { return m_shared; }
    std::span<std::byte> parameters() { return m_parameters; }

    void count() { ++m_instructions; }
    Word instructions() const { return m_instructions; }
    /// Called wherever a thread could go round for ever.
    void checkBudget();
    /// `expected` is 0 for a barrier of the whole block.
    void arrive(Word barrier, Word threads, Word expected, Word votes);
    void exited(Word threads);

private:
    struct Barrier {
        Word arrived = 0;
        Word expected = 0;
        Word votes = 0;
    };

    void releaseIfComplete(Word barrier);
    [[noreturn]] void reportDeadlock() const;

    const Grid& m_grid;
    Recorder* m_recorder;
    std::function<void()> m_checkStop;
    std::vector<std::byte> m_shared;
    std::vector<std::byte> m_parameters;
    std::vector<Warp> m_warps;
    std::array<Barrier, 16> m_barriers{};
    std::array<Word, 3> m_index{};
    Word m_liveThreads = 0;
    Word m_instructions = 0;
    Word m_nextStopCheck = 0;
};

} // namespace kc::ptx
