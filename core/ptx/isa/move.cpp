#include "core/ptx/isa/decode.h"
#include "core/ptx/isa/lanewise.h"
#include "core/ptx/machine/addresses.h"

namespace kc::ptx {
namespace {

/// A move adds zero, and a change of address space the distance between the two.
Word displace(const Inputs& x)
{
    return (x.a & x.width.mask) + x.b;
}

/// The mode is the region, or FirstVariableRegion for any buffer.
Word isInSpace(const Inputs& x)
{
    return Word{std::min<Word>(regionOf(x.a), FirstVariableRegion) == x.mode};
}

void packWords(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    const Word bits = instruction.type.bits / instruction.in.size();
    forEachLane(lanes, [&](Lane lane) {
        Word whole = 0;
        for (std::size_t i = 0; i < instruction.in.size(); ++i) {
            whole |= (warp.read(instruction.in[i])[lane] & lowBits(bits)) << i * bits;
        }
        warp.write(instruction.out[0])[lane] = whole;
    });
}

void unpackWord(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    const Word bits = instruction.type.bits / instruction.out.size();
    const Lanes whole = warp.read(instruction.in[0]);
    for (std::size_t i = 0; i < instruction.out.size(); ++i) {
        assign(warp.write(instruction.out[i]), lanes, [&](Lane lane) { return whole[lane] >> i * bits; });
    }
}

void decodeMov(Statement& statement, Instruction& instruction)
{
    instruction.type = statement.takeType();
    if (statement.isVector(0) || statement.isVector(1)) {
        instruction.out = statement.destinations(0);
        instruction.in = statement.sources(1);
        instruction.run = statement.isVector(0) ? unpackWord : packWords;
        instruction.cost.issues = instruction.type.bits == 64 ? 0 : 1; // a pair of registers needs no packing
        return;
    }
    statement.readOperands(instruction, 1, instruction.type);
    instruction.in[1] = statement.scope().constant(statement.offset(1));
    instruction.type = {Type::Bits, 64};
    instruction.run = lanewise<displace>;
    // Register allocation removes moves, and launch shapes are constants. Only an index takes an instruction to read.
    instruction.cost.issues = statement.word(1).starts_with("%tid") || statement.word(1).starts_with("%ctaid") ? 1 : 0;
}

void decodeCvta(Statement& statement, Instruction& instruction)
{
    const bool toSpace = statement.take("to");
    const bool isShared = statement.takeSpace() == Space::Shared;
    statement.requireOneOf({"u64"});
    statement.readOperands(instruction, 1);
    const Word distance = isShared ? startOf(SharedRegion) : 0;
    instruction.in[1] = statement.scope().constant((toSpace ? -distance : distance) + statement.offset(1));
    instruction.type = {Type::Bits, isShared && !toSpace ? 32U : 64U};
    instruction.run = lanewise<displace>;
    instruction.cost.issues = isShared ? 1 : 0;
}

} // namespace

bool decodeMove(Statement& statement, Instruction& instruction)
{
    if (statement.name() == "mov") {
        decodeMov(statement, instruction);
    } else if (statement.name() == "cvta") {
        decodeCvta(statement, instruction);
    } else if (statement.name() == "isspacep") {
        constexpr std::array regions{FirstVariableRegion, SharedRegion, LocalRegion};
        instruction.mode = static_cast<unsigned>(regions.at(statement.requireOneOf({"global", "shared", "local"})));
        statement.readOperands(instruction, 1);
        instruction.run = lanewise<isInSpace>;
    } else {
        return false;
    }
    return true;
}

} // namespace kc::ptx
