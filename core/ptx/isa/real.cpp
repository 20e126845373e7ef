#include "core/ptx/isa/decode.h"
#include "core/ptx/isa/lanewise.h"

#include <algorithm>
#include <cmath>

namespace kc::ptx {
namespace {

/// ptxas expands a correctly rounded division, reciprocal or root into a first guess and Newton steps.
constexpr double refinementIssues = 8;

template <typename Real>
using Formula = Real (*)(Real, Real, Real);

template <typename Real>
struct Formulas {
    static Real add(Real a, Real b, Real /*c*/) { return a + b; }
    static Real sub(Real a, Real b, Real /*c*/) { return a - b; }
    static Real mul(Real a, Real b, Real /*c*/) { return a * b; }
    static Real fma(Real a, Real b, Real c) { return std::fma(a, b, c); }
    static Real div(Real a, Real b, Real /*c*/) { return a / b; }
    static Real neg(Real a, Real /*b*/, Real /*c*/) { return -a; }
    static Real abs(Real a, Real /*b*/, Real /*c*/) { return std::abs(a); }
    static Real min(Real a, Real b, Real /*c*/) { return a == b && std::signbit(a) ? a : std::fmin(b, a); }
    static Real max(Real a, Real b, Real /*c*/) { return a == b && std::signbit(b) ? a : std::fmax(b, a); }
    static Real copysign(Real a, Real b, Real /*c*/) { return std::copysign(b, a); }
    static Real rcp(Real a, Real /*b*/, Real /*c*/) { return 1 / a; }
    static Real sqrt(Real a, Real /*b*/, Real /*c*/) { return std::sqrt(a); }
    static Real rsqrt(Real a, Real /*b*/, Real /*c*/) { return 1 / std::sqrt(a); }
    static Real sin(Real a, Real /*b*/, Real /*c*/) { return std::sin(a); }
    static Real cos(Real a, Real /*b*/, Real /*c*/) { return std::cos(a); }
    static Real lg2(Real a, Real /*b*/, Real /*c*/) { return std::log2(a); }
    static Real ex2(Real a, Real /*b*/, Real /*c*/) { return std::exp2(a); }
    static Real tanh(Real a, Real /*b*/, Real /*c*/) { return std::tanh(a); }
};

using Single = Formulas<float>;
using Double = Formulas<double>;

template <typename Real, Formula<Real> Compute>
[[gnu::always_inline]] inline void applyReal(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    const Lanes& a = warp.read(instruction.in[0]);
    const Lanes& b = warp.read(instruction.in[1]);
    const Lanes& c = warp.read(instruction.in[2]);
    assign(warp.write(instruction.out[0]), lanes, [&](Lane lane) {
        return asWord(Compute(asReal<Real>(a[lane]), asReal<Real>(b[lane]), asReal<Real>(c[lane])));
    });
}

/// The commonest instruction of all is a call into libm unless the compiler may assume the processor's own.
template <typename Real>
#ifdef __x86_64__
[[gnu::target("avx2,fma")]]
#endif
void fuseNatively(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    applyReal<Real, Formulas<Real>::fma>(warp, instruction, lanes);
}

bool canFuseNatively()
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return true;
#endif
}

struct RealOperation {
    enum Kind { Arithmetic, Refined, Approximate };

    std::string_view name;
    std::size_t sources;
    double flops;
    Kind kind;
    Formula<float> single;
    Formula<double> precise;
    Handler fastSingle = nullptr;
    Handler fastDouble = nullptr;
};

template <Formula<float> OnSingle, Formula<double> OnDouble>
constexpr RealOperation arithmetic(std::string_view name, std::size_t sources, double flops)
{
    return {name,
            sources,
            flops,
            RealOperation::Arithmetic,
            OnSingle,
            OnDouble,
            applyReal<float, OnSingle>,
            applyReal<double, OnDouble>};
}

constexpr std::array realOperations{
    arithmetic<Single::add, Double::add>("add", 2, 1),
    arithmetic<Single::sub, Double::sub>("sub", 2, 1),
    arithmetic<Single::mul, Double::mul>("mul", 2, 1),
    arithmetic<Single::fma, Double::fma>("fma", 3, 2),
    arithmetic<Single::fma, Double::fma>("mad", 3, 2),
    RealOperation{"neg", 1, 0, RealOperation::Arithmetic, Single::neg, Double::neg},
    RealOperation{"abs", 1, 0, RealOperation::Arithmetic, Single::abs, Double::abs},
    RealOperation{"min", 2, 0, RealOperation::Arithmetic, Single::min, Double::min},
    RealOperation{"max", 2, 0, RealOperation::Arithmetic, Single::max, Double::max},
    RealOperation{"copysign", 2, 0, RealOperation::Arithmetic, Single::copysign, Double::copysign},
    RealOperation{"div", 2, 1, RealOperation::Refined, Single::div, Double::div},
    RealOperation{"rcp", 1, 1, RealOperation::Refined, Single::rcp, Double::rcp},
    RealOperation{"sqrt", 1, 1, RealOperation::Refined, Single::sqrt, Double::sqrt},
    RealOperation{"rsqrt", 1, 1, RealOperation::Approximate, Single::rsqrt, Double::rsqrt},
    RealOperation{"sin", 1, 1, RealOperation::Approximate, Single::sin, Double::sin},
    RealOperation{"cos", 1, 1, RealOperation::Approximate, Single::cos, Double::cos},
    RealOperation{"lg2", 1, 1, RealOperation::Approximate, Single::lg2, Double::lg2},
    RealOperation{"ex2", 1, 1, RealOperation::Approximate, Single::ex2, Double::ex2},
    RealOperation{"tanh", 1, 1, RealOperation::Approximate, Single::tanh, Double::tanh},
};

/// Any operation, type, rounding and modifier. The mode is a place in `realOperations`.
void applyAnyReal(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    const RealOperation& operation = realOperations.at(instruction.mode);
    const Type type = instruction.type;
    const RoundingMode rounding(instruction.rounding);
    forEachLane(lanes, [&](Lane lane) {
        Word result = 0;
        for (unsigned shift = 0; shift < type.packed * type.bits; shift += type.bits) {
            const auto source = [&](std::size_t i) {
                return realSource(instruction, warp.read(instruction.in[i])[lane] >> shift, type);
            };
            const auto narrow = [&](std::size_t i) { return static_cast<float>(source(i)); };
            const double value = type.bits == 32 ? operation.single(narrow(0), narrow(1), narrow(2))
                                                 : operation.precise(source(0), source(1), source(2));
            result |= realResult(instruction, value) << shift;
        }
        warp.write(instruction.out[0])[lane] = result;
    });
}

Handler realHandler(const RealOperation& operation, const Instruction& instruction)
{
    const bool plain = instruction.rounding == FE_TONEAREST && !instruction.flushesToZero && !instruction.saturates;
    if (!plain || operation.fastSingle == nullptr || instruction.type.bits == 16) {
        return applyAnyReal;
    }
    if (operation.sources == 3 && canFuseNatively()) {
        return instruction.type.bits == 32 ? fuseNatively<float> : fuseNatively<double>;
    }
    return instruction.type.bits == 32 ? operation.fastSingle : operation.fastDouble;
}

Cost realCost(const RealOperation& operation, Type type, bool approximate)
{
    const double flops = operation.flops * type.packed;
    if (operation.name == "neg" || operation.name == "abs") {
        return {pipeFor(type), 0}; // these become modifiers of the next instruction's operand
    }
    if (operation.kind == RealOperation::Arithmetic) {
        return {pipeFor(type), 1, flops};
    }
    return approximate ? Cost{Pipe::Special, 1, flops} : Cost{pipeFor(type), refinementIssues, flops};
}

double flushed(double value, Type type)
{
    const double leastNormal =
        type.bits == 64 ? 0x1p-1022 : (type.bits == 16 && type.kind == Type::Float ? 0x1p-14 : 0x1p-126);
    return std::abs(value) < leastNormal ? std::copysign(0.0, value) : value;
}

} // namespace

double realSource(const Instruction& instruction, Word word, Type type)
{
    const double value = decodeNumber(word, type);
    return instruction.flushesToZero ? flushed(value, type) : value;
}

Word realResult(const Instruction& instruction, double value)
{
    if (instruction.saturates) {
        value = value > 0 ? std::min(value, 1.0) : 0;
    }
    return encodeReal(instruction.flushesToZero ? flushed(value, instruction.type) : value, instruction.type);
}

bool decodeReal(Statement& statement, Instruction& instruction)
{
    const auto* const operation = std::ranges::find(realOperations, statement.name(), &RealOperation::name);
    if (operation == realOperations.end() || !statement.hasRealType()) {
        return false;
    }
    instruction.mode = static_cast<unsigned>(operation - realOperations.begin());
    instruction.type = statement.takeType();
    takeRealModifiers(statement, instruction);
    const bool approximate = statement.takeOneOf({"approx", "full"}).has_value();
    if (statement.operandCount() == 4 && (operation->name == "min" || operation->name == "max")) {
        throw Unsupported{"the interpreter lacks its form with three sources"};
    }
    statement.readOperands(instruction, operation->sources, instruction.type);
    instruction.run = realHandler(*operation, instruction);
    instruction.cost = realCost(*operation, instruction.type, approximate);
    return true;
}

} // namespace kc::ptx
