#include "core/ptx/isa/decode.h"
#include "core/ptx/machine/warp.h"

namespace kc::ptx {
namespace {

void doNothing(Warp& /*warp*/, const Instruction& /*instruction*/, LaneMask /*lanes*/) {}

void trap(Warp& /*warp*/, const Instruction& /*instruction*/, LaneMask /*lanes*/)
{
    throw Fault{"the kernel ran a trap instruction."};
}

void decodeCall(Statement& statement, Instruction& instruction)
{
    std::size_t position = 0;
    if (statement.isList(position)) {
        instruction.results = statement.slots(position++);
    }
    instruction.address = statement.source(position++);
    if (statement.isList(position)) {
        instruction.arguments = statement.slots(position);
    }
    instruction.flow = Flow::Call;
}

void decodeBarrier(Statement& statement, Instruction& instruction)
{
    if (statement.take("warp") && statement.take("sync")) {
        instruction.flow = Flow::Collective;
        instruction.members = statement.source(0);
        return;
    }
    statement.take("cta");
    statement.take("aligned");
    instruction.flow = Flow::Barrier;
    instruction.mode = statement.requireOneOf({"sync", "arrive", "red"});
    instruction.in.resize(3);
    std::size_t first = 0;
    std::size_t end = statement.operandCount();
    if (instruction.mode == BarrierCount) {
        instruction.mode += statement.requireOneOf({"popc", "and", "or"});
        statement.takeType();
        instruction.out = statement.destinations(first++);
        instruction.in[2] = statement.source(--end);
    }
    instruction.in[0] = statement.source(first);
    if (first + 1 < end) {
        instruction.in[1] = statement.source(first + 1);
    }
}

/// Memory is always up to date here, so fences, prefetches and waits for copies have nothing to do.
bool decodeHint(Statement& statement, Instruction& instruction)
{
    const std::string_view name = statement.name();
    if (name == "membar" || name == "fence") {
        takeMemoryHints(statement);
    } else if (name == "prefetch" || name == "prefetchu") {
        statement.takeSpace();
        statement.takeStartingWith("L");
    } else if (name == "nanosleep") {
        statement.takeType();
        instruction.polls = true;
    } else {
        return name == "cp" && statement.takeOneOf({"commit_group", "wait_group", "wait_all"}) &&
               statement.take("async");
    }
    return true;
}

} // namespace

bool decodeControl(Statement& statement, Instruction& instruction)
{
    const std::string_view name = statement.name();
    if (name == "bra") {
        instruction.flow = Flow::Branch;
    } else if (name == "brx" && statement.take("idx")) {
        instruction.flow = Flow::Branch;
        instruction.in = {statement.source(0)};
    } else if (name == "ret" || name == "exit") {
        instruction.flow = name == "ret" ? Flow::Return : Flow::Exit;
    } else if (name == "call") {
        decodeCall(statement, instruction);
    } else if (name == "bar" || name == "barrier") {
        decodeBarrier(statement, instruction);
    } else if (name != "trap" && !decodeHint(statement, instruction)) {
        return false;
    }
    statement.take("uni");
    instruction.run = name == "trap" ? trap : doNothing;
    instruction.cost = {Pipe::Control};
    return true;
}

} // namespace kc::ptx
