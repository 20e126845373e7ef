#include "core/ptx/isa/decode.h"
#include "core/ptx/isa/lanewise.h"

#include <algorithm>
#include <cmath>

namespace kc::ptx {
namespace {

enum ConversionFlag : unsigned { RoundsToWhole = 1, Rectifies = 2 };

void convertIntegers(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    const Lanes& source = warp.read(instruction.in[0]);
    const Width from(instruction.sourceType);
    const Width to(instruction.type);
    assign(warp.write(instruction.out[0]), lanes, [&](Lane lane) { return to.extend(from.extend(source[lane])); });
}

/// A whole number, held to the range of an integer type. NaN is 0.
Word saturated(double value, Type type)
{
    const Width width(type);
    const Word greatest = width.mask - width.sign;
    if (value >= static_cast<double>(greatest)) {
        return greatest;
    }
    if (value <= -static_cast<double>(width.sign)) {
        return -width.sign;
    }
    if (std::isnan(value)) {
        return 0;
    }
    return value < 0 ? -static_cast<Word>(-value) : static_cast<Word>(value);
}

Word convertElement(const Instruction& instruction, Word word)
{
    const Type from = instruction.sourceType;
    const Type to = instruction.type;
    if (!from.isReal() && from.bits == 64 && to == f32Type) { // by way of a double it would round twice
        return asWord(from.kind == Type::Signed ? static_cast<float>(static_cast<std::int64_t>(word))
                                                : static_cast<float>(word));
    }
    if (!from.isReal() && !to.isReal()) {
        const Width target(to);
        const Word value = Width(from).extend(word);
        return Width(from).isNegative(word) ? -std::min(-value, target.sign)
                                            : std::min(value, target.mask - target.sign);
    }
    if (to.kind == Type::TensorFloat) {
        constexpr Word half = 0x1000; // of the last place kept
        return (word + half) & ~(2 * half - 1);
    }
    double value = realSource(instruction, word, from);
    if ((instruction.mode & RoundsToWhole) != 0) {
        value = std::nearbyint(value);
    }
    if ((instruction.mode & Rectifies) != 0) {
        value = std::max(value, 0.0);
    }
    if (to.isReal()) {
        return realResult(instruction, value);
    }
    // A 64-bit result, and any from a double, takes NaN to its sign bit.
    const bool signalsNan = std::isnan(value) && (to.bits == 64 || from.bits == 64);
    return signalsNan ? Word{1} << (to.bits - 1) : saturated(value, to);
}

void convertAny(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    const RoundingMode rounding(instruction.rounding);
    forEachLane(lanes, [&](Lane lane) {
        Word result = convertElement(instruction, warp.read(instruction.in[0])[lane]);
        if (instruction.type.packed == 2) {
            result = result << 16 | convertElement(instruction, warp.read(instruction.in[1])[lane]);
        }
        warp.write(instruction.out[0])[lane] = result;
    });
}

} // namespace

bool decodeConversion(Statement& statement, Instruction& instruction)
{
    constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    if (statement.name() != "cvt") {
        return false;
    }
    const Type to = instruction.type = statement.takeType();
    const Type from = instruction.sourceType = statement.takeType();
    if (to.kind == Type::TensorFloat) {
        statement.requireOneOf({"rna"});
    }
    takeRealModifiers(statement, instruction);
    if (const std::optional<unsigned> whole = statement.takeOneOf({"rni", "rzi", "rmi", "rpi"})) {
        instruction.rounding = modes.at(*whole);
        instruction.mode |= RoundsToWhole;
    }
    instruction.mode |= statement.take("relu") ? Rectifies : 0U;
    if (statement.take("pack") || from.packed != 1) {
        throw Unsupported{"the interpreter lacks packing conversions"};
    }
    statement.readOperands(instruction, to.packed, from);
    if (to.isReal() || from.isReal()) {
        instruction.run = convertAny;
        instruction.cost = {to == f64Type || from == f64Type ? Pipe::Fp64 : Pipe::Special};
    } else {
        instruction.run = instruction.saturates ? convertAny : convertIntegers;
        instruction.cost = {Pipe::Integer, to.bits < from.bits ? 0.0 : 1.0};
    }
    return true;
}

} // namespace kc::ptx
