#include "core/ptx/isa/native.h"
#include "core/ptx/machine/warp.h"
#include "core/ptx/parse/body.h"

#include <algorithm>
#include <span>
#include <utility>

namespace kc::ptx {
namespace {

/// The interpreter's time for an instruction that has no faster handler, in plain instructions.
constexpr std::uint32_t generalEffort = 10;
constexpr std::uint32_t generalRealEffort = 80;

void runGuarded(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    if (const LaneMask active = warp.applyGuard(instruction, lanes); active != 0) {
        instruction.unguarded(warp, instruction, active);
    }
}

/// A short loop that stores nothing and keeps loading from one address waits for another thread, even if its load is
/// not volatile. The scans of CUDA 12.0's CUB wait so, with ld.cg and a fence.
void markPollingLoads(std::span<Instruction> loop)
{
    constexpr std::size_t longest = 32;
    const auto works = [](const Instruction& one) {
        return one.flow > Flow::Branch || one.ordering == Ordering::Store || one.ordering == Ordering::Atomic;
    };
    if (loop.size() > longest || std::ranges::any_of(loop, works)) {
        return;
    }
    const auto changes = [&](const Operand& address) {
        return !address.isConstant && std::ranges::any_of(loop, [&](const Instruction& one) {
            return std::ranges::count(one.out, address.index, &Operand::index) != 0;
        });
    };
    for (Instruction& load : loop) {
        const bool othersWrite = load.space == Space::Generic || load.space == Space::Global;
        load.polls = load.polls || (load.ordering == Ordering::Load && othersWrite && !changes(load.address));
    }
}

} // namespace

void prepareToRun(Function& function)
{
    std::vector<Instruction>& code = function.code;
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (code[i].flow == Flow::Branch && !code[i].targets.empty() && code[i].targets.front() <= i) {
            markPollingLoads(std::span(code).first(i + 1).subspan(code[i].targets.front()));
        }
    }
    const std::vector<bool> starts = blockStarts(code);
    for (std::size_t i = code.size(); i-- > 0;) {
        Instruction& instruction = code[i];
        instruction.d = instruction.out.empty() ? Operand() : instruction.out.front();
        std::copy_n(instruction.in.begin(), std::min(instruction.in.size(), instruction.abc.size()),
                    instruction.abc.begin());
        instruction.general = instruction.run;
        if (const Handler native = nativeHandler(instruction)) {
            instruction.run = native;
        } else if (!instruction.out.empty()) {
            const bool isReal = instruction.type.isReal() || instruction.sourceType.isReal();
            instruction.effort = std::max(instruction.effort, isReal ? generalRealEffort : generalEffort);
        }
        if (instruction.flow != Flow::Next || instruction.polls) {
            continue;
        }
        const bool joinsNext = !starts[i + 1] && code[i + 1].straight != 0; // a function ends with a return
        instruction.straight = 1 + (joinsNext ? code[i + 1].straight : 0);
        instruction.effort += joinsNext ? code[i + 1].effort : 0;
        if (instruction.guard) {
            instruction.unguarded = std::exchange(instruction.run, runGuarded);
        }
    }
}

} // namespace kc::ptx
