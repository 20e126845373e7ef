#include "core/ptx/isa/decode.h"
#include "core/ptx/machine/access.h"
#include "core/ptx/machine/warp.h"

#include <atomic>

namespace kc::ptx {
namespace {

enum AtomicMode : unsigned { Add, Min, Max, And, Or, Xor, Increment, Decrement, Exchange, CompareAndSwap };

Word addAtomically(Word old, Word operand, Type type)
{
    if (!type.isReal()) {
        return old + operand;
    }
    Word sum = 0;
    for (unsigned shift = 0; shift < type.packed * type.bits; shift += type.bits) {
        sum |= encodeReal(decodeNumber(old >> shift, type) + decodeNumber(operand >> shift, type), type) << shift;
    }
    return sum;
}

/// Blocks on other threads may update the same word.
template <typename Element>
void updateAtomically(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    const Pointers pointers = locate(warp, accessOf(warp, instruction, Access::Atomic, lanes, sizeof(Element)));
    const Lanes& operands = warp.read(instruction.in.front());
    const Lanes& replacements = warp.read(instruction.in.back());
    forEachLane(lanes, [&](Lane lane) {
        const std::atomic_ref word(*reinterpret_cast<Element*>(pointers[lane]));
        Element old = word.load();
        while (!word.compare_exchange_weak(
            old, static_cast<Element>(combineAtomically(instruction, old, operands[lane], replacements[lane])))) {
        }
        if (!instruction.out.empty()) {
            warp.write(instruction.out[0])[lane] = old;
        }
    });
}

} // namespace

Word combineAtomically(const Instruction& instruction, Word old, Word operand, Word replacement)
{
    const Width width(instruction.type);
    const Word held = width.rank(old);
    const Word given = width.rank(operand);
    switch (instruction.mode) {
    case Add:
        return addAtomically(old, operand, instruction.type);
    case Min:
        return given < held ? operand : old;
    case Max:
        return given > held ? operand : old;
    case And:
        return old & operand;
    case Or:
        return old | operand;
    case Xor:
        return old ^ operand;
    case Increment:
        return held >= given ? 0 : old + 1;
    case Decrement:
        return held == 0 || held > given ? operand : old - 1;
    case Exchange:
        return operand;
    default:
        return held == given ? replacement : old;
    }
}

void takeAtomicOperation(Statement& statement, Instruction& instruction)
{
    instruction.mode = statement.requireOneOf({"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"});
    instruction.type = statement.takeType();
    if (instruction.type.bytes() < 2 || (instruction.type.isReal() && instruction.mode != Add)) {
        throw Unsupported{"the interpreter lacks this operation on this type"};
    }
}

bool decodeAtomic(Statement& statement, Instruction& instruction)
{
    constexpr std::array handlers{updateAtomically<std::uint16_t>, updateAtomically<std::uint32_t>,
                                  updateAtomically<std::uint64_t>};
    if (statement.name() != "atom" && statement.name() != "red") {
        return false;
    }
    takeMemoryHints(statement);
    statement.take("noftz");
    instruction.space = statement.takeSpace();
    takeAtomicOperation(statement, instruction);
    statement.requireAllTaken();
    std::size_t position = 0;
    if (statement.name() == "atom") {
        instruction.out = statement.destinations(position++);
    }
    std::tie(instruction.address, instruction.offset) = statement.address(position++);
    instruction.in = {statement.source(position++, instruction.type)};
    if (instruction.mode == CompareAndSwap) {
        instruction.in.push_back(statement.source(position));
    }
    instruction.polls = instruction.mode >= Exchange;
    instruction.run = handlers.at(instruction.type.bytes() / 4);
    instruction.cost = {Pipe::LoadStore};
    return true;
}

} // namespace kc::ptx
