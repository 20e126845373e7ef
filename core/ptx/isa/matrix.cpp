#include "core/base/text.h"
#include "core/ptx/isa/decode.h"
#include "core/ptx/machine/access.h"
#include "core/ptx/machine/warp.h"

#include <cmath>
#include <cstring>

namespace kc::ptx {
namespace {

enum Role : unsigned { RoleA, RoleB, RoleC };

/// Every extent here is a power of two, and a division would take longer than the rest of an element's work.
struct PowerOfTwo {
    Word value;

    friend Word operator/(Word dividend, PowerOfTwo divisor) { return dividend >> std::countr_zero(divisor.value); }
    friend Word operator%(Word dividend, PowerOfTwo divisor) { return dividend & (divisor.value - 1); }
    friend Word operator*(Word factor, PowerOfTwo other) { return factor * other.value; }
};

/// The part of a matrix that a warp's registers hold.
struct Fragment {
    std::span<const Operand> registers;
    Type type;
    Word rows;
    Word columns;
    /// wmma leaves the layout to the implementation; mma fixes it.
    std::optional<Role> fixedAs;

    PowerOfTwo perRegister() const { return {std::max<Word>(1, 32 / PowerOfTwo{type.bits})}; }
    Word slots() const { return registers.size() * perRegister(); }

    /// The row-major index of the element in a lane's slot. Spare slots repeat the matrix.
    Word element(Lane lane, Word slot) const
    {
        if (!fixedAs) {
            return (slot * laneCount + lane) % PowerOfTwo{rows * columns};
        }
        const Word group = lane / 4;
        const Word word = slot / perRegister();
        const Word along = lane % 4 * perRegister() + slot % perRegister();
        const std::array places{(group + 8 * (word % 2)) * columns + along + 4 * perRegister() * (word / 2),
                                (along + 4 * perRegister() * word) * columns + group,
                                (group + 8 * (slot / 2)) * columns + lane % 4 * 2 + slot % 2};
        return places.at(*fixedAs) % PowerOfTwo{rows * columns};
    }

    Word get(const Warp& warp, Lane lane, Word slot) const
    {
        return warp.read(registers[slot / perRegister()])[lane] >> slot % perRegister() * type.bits;
    }

    void set(Warp& warp, Lane lane, Word slot, Word value) const
    {
        Word& word = warp.write(registers[slot / perRegister()])[lane];
        const Word shift = slot % perRegister() * type.bits;
        word = (word & ~(lowBits(type.bits) << shift)) | (value & lowBits(type.bits)) << shift;
    }

    std::vector<double> values(const Warp& warp) const
    {
        std::vector<double> matrix(rows * columns);
        for (Word slot = 0; slot < std::min(slots(), matrix.size() / laneCount); ++slot) {
            forEachLane(allLanes,
                        [&](Lane lane) { matrix[element(lane, slot)] = decodeNumber(get(warp, lane, slot), type); });
        }
        return matrix;
    }
};

void requireWholeWarp(LaneMask lanes)
{
    if (lanes != allLanes) {
        throw Fault{"a matrix instruction needs all 32 threads of the warp."};
    }
}

/// Moves a fragment as the hardware does, 16 bytes a lane. The last source is the stride.
template <Access::Kind Kind>
void transferFragment(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    constexpr unsigned chunkBytes = 16;
    requireWholeWarp(lanes);
    const MatrixShape& shape = instruction.matrix;
    const std::span<const Operand> sources(instruction.in);
    const Fragment fragment{Kind == Access::Load ? instruction.out : sources.first(sources.size() - 1),
                            instruction.type,
                            shape.m,
                            shape.n,
                            {}};
    const Word size = instruction.type.bytes();
    const PowerOfTwo lineLength{shape.transposed ? shape.m : shape.n};
    const PowerOfTwo columns{shape.n};
    const Word stride = warp.read(instruction.in.back())[0] & lowBits(32);
    const auto bytes = static_cast<unsigned>(std::min<Word>(chunkBytes, size * lineLength));
    const PowerOfTwo perChunk{bytes / size};
    const Word chunks = shape.m * shape.n / perChunk;
    const Word start = genericAddresses(warp, instruction.space, instruction.address, instruction.offset)[0];
    std::vector<std::byte*> places(chunks);
    for (Word first = 0; first < chunks; first += laneCount) {
        Access access{instruction, Kind, static_cast<LaneMask>(lowBits(chunks - first)), bytes, {}};
        assign(access.addresses, allLanes, [&](Lane lane) {
            const Word element = (first + lane) * perChunk;
            return start + (element / lineLength * stride + element % lineLength) * size;
        });
        const Pointers pointers = locate(warp, access);
        forEachLane(access.lanes, [&](Lane lane) { places[first + lane] = pointers[lane]; });
    }
    for (Word slot = 0; slot < fragment.slots(); ++slot) {
        forEachLane(allLanes, [&](Lane lane) {
            const Word logical = fragment.element(lane, slot);
            const Word element = shape.transposed ? logical % columns * shape.m + logical / columns : logical;
            std::byte* const place = places[element / perChunk] + element % perChunk * size;
            Word value = Kind == Access::Store ? fragment.get(warp, lane, slot) : 0;
            for (Word byte = 0; byte < size; ++byte) {
                if (Kind == Access::Store) {
                    place[byte] = static_cast<std::byte>(value >> 8 * byte);
                } else {
                    value |= static_cast<Word>(place[byte]) << 8 * byte;
                }
            }
            if (Kind == Access::Load) {
                fragment.set(warp, lane, slot, value);
            }
        });
    }
}

void multiplyFragments(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    requireWholeWarp(lanes);
    const MatrixShape& shape = instruction.matrix;
    const auto role = [&](Role fixed) { return shape.fixedLayout ? std::optional(fixed) : std::nullopt; };
    const std::span<const Operand> in(instruction.in);
    const auto a = Fragment{in.first(shape.aRegisters), shape.a, shape.m, shape.k, role(RoleA)}.values(warp);
    const auto b =
        Fragment{in.subspan(shape.aRegisters, shape.bRegisters), shape.b, shape.k, shape.n, role(RoleB)}.values(warp);
    auto sums =
        Fragment{in.subspan(shape.aRegisters + shape.bRegisters), instruction.sourceType, shape.m, shape.n, role(RoleC)}
            .values(warp);
    for (Word row = 0; row < shape.m; ++row) {
        for (Word inner = 0; inner < shape.k; ++inner) {
            for (Word column = 0; column < shape.n; ++column) {
                sums[row * shape.n + column] += a[row * shape.k + inner] * b[inner * shape.n + column];
            }
        }
    }
    const Fragment result{instruction.out, instruction.type, shape.m, shape.n, role(RoleC)};
    for (Word slot = 0; slot < result.slots(); ++slot) {
        forEachLane(allLanes, [&](Lane lane) {
            const double sum = sums[result.element(lane, slot)];
            result.set(warp, lane, slot,
                       result.type.isReal() ? encodeReal(sum, result.type) : static_cast<Word>(std::llrint(sum)));
        });
    }
}

/// ldmatrix: each eight lanes give the rows of one 8x8 matrix of 16-bit elements.
void loadMatrices(Warp& warp, const Instruction& instruction, LaneMask lanes)
{
    requireWholeWarp(lanes);
    const auto rowLanes = static_cast<LaneMask>(lowBits(8 * instruction.out.size()));
    const Pointers rows = locate(warp, accessOf(warp, instruction, Access::Load, rowLanes, 16));
    const Fragment fragment{instruction.out, instruction.type, 8, 8, {}};
    for (Word slot = 0; slot < fragment.slots(); ++slot) {
        forEachLane(allLanes, [&](Lane lane) {
            Word row = lane / 4;
            Word column = lane % 4 * 2 + slot % 2;
            if (instruction.matrix.transposed) {
                std::swap(row, column);
            }
            Word value = 0;
            std::memcpy(&value, rows[slot / 2 * 8 + row] + 2 * column, 2);
            fragment.set(warp, lane, slot, value);
        });
    }
}

MatrixShape takeShape(Statement& statement)
{
    std::array<Word, 3> extents{};
    const auto written = split(statement.takeStartingWith("m").value_or(""), "mnk");
    for (std::size_t i = 0; i < extents.size(); ++i) {
        const double extent = i < written.size() ? parseNumber(written[i]).value_or(0) : 0;
        if (extent != 4 && extent != 8 && extent != 16 && extent != 32) {
            throw Unsupported{"the interpreter lacks this matrix shape"};
        }
        extents.at(i) = static_cast<Word>(extent);
    }
    return {extents[0], extents[1], extents[2]};
}

Type takeElementType(Statement& statement)
{
    const Type type = statement.takeType();
    if (type.bytes() == 0 || type.packed != 1) {
        throw Unsupported{"the interpreter lacks its type"};
    }
    return type;
}

void decodeFragmentTransfer(Statement& statement, Instruction& instruction, bool loads)
{
    const unsigned role = statement.requireOneOf({"a", "b", "c", "d"});
    const MatrixShape product = takeShape(statement);
    MatrixShape& shape =
        instruction.matrix = {role == RoleB ? product.k : product.m, role == RoleA ? product.k : product.n};
    shape.transposed = statement.requireOneOf({"row", "col"}) == 1;
    instruction.space = statement.takeSpace();
    instruction.type = takeElementType(statement);
    std::tie(instruction.address, instruction.offset) = statement.address(loads ? 1 : 0);
    (loads ? instruction.out : instruction.in) = loads ? statement.destinations(0) : statement.sources(1);
    instruction.in.push_back(statement.operandCount() > 2
                                 ? statement.source(2)
                                 : statement.scope().constant(shape.transposed ? shape.m : shape.n));
    instruction.run = loads ? transferFragment<Access::Load> : transferFragment<Access::Store>;
    // From global memory ptxas moves a fragment four bytes a lane at a time.
    instruction.cost = {Pipe::LoadStore, static_cast<double>(shape.m * shape.n * instruction.type.bytes()) / 128};
}

void decodeProduct(Statement& statement, Instruction& instruction, bool fixedLayout)
{
    MatrixShape& shape = instruction.matrix = takeShape(statement);
    shape.fixedLayout = fixedLayout;
    statement.requireOneOf({"row", "col"});
    statement.requireOneOf({"row", "col"});
    statement.take("rn");
    instruction.type = takeElementType(statement);
    shape.a = shape.b = {Type::Float, 16};
    instruction.sourceType = takeElementType(statement);
    if (statement.hasType()) { // with FP16 factors, wmma names only the types of the result and the addend
        shape.a = instruction.sourceType;
        shape.b = takeElementType(statement);
        instruction.sourceType = takeElementType(statement);
    }
    if (fixedLayout && (shape.n != 8 || (shape.m != 16 && shape.a.bits == 16))) {
        throw Unsupported{"the interpreter lacks this matrix shape"};
    }
    instruction.out = statement.destinations(0);
    for (std::size_t position = 1; position <= 3; ++position) {
        const std::vector<Operand> registers = statement.sources(position);
        instruction.in.insert(instruction.in.end(), registers.begin(), registers.end());
    }
    shape.aRegisters = statement.sources(1).size();
    shape.bRegisters = statement.sources(2).size();
    instruction.run = multiplyFragments;
    const auto products = static_cast<double>(shape.m * shape.n * shape.k);
    constexpr double productsInIssue = 16 * 8 * 8;
    instruction.cost = {Pipe::Tensor, std::max(1.0, products / productsInIssue), 2 * products / laneCount};
}

} // namespace

bool decodeMatrix(Statement& statement, Instruction& instruction)
{
    const std::string_view name = statement.name();
    if (name == "ldmatrix") {
        statement.requireOneOf({"m8n8"});
        statement.requireOneOf({"b16"});
        const std::size_t matrices = std::size_t{1} << statement.requireOneOf({"x1", "x2", "x4"});
        instruction.type = {Type::Bits, 16};
        instruction.matrix.transposed = statement.take("trans");
        instruction.space = statement.takeSpace();
        instruction.out = statement.destinations(0);
        instruction.out.resize(std::min(matrices, instruction.out.size()));
        std::tie(instruction.address, instruction.offset) = statement.address(1);
        instruction.run = loadMatrices;
        instruction.cost = {Pipe::LoadStore};
    } else if (name == "mma" || (name == "wmma" && statement.take("mma"))) {
        decodeProduct(statement, instruction, name == "mma");
    } else if (name == "wmma") {
        decodeFragmentTransfer(statement, instruction, statement.requireOneOf({"load", "store"}) == 0);
    } else {
        return false;
    }
    statement.take("sync");
    statement.take("aligned");
    instruction.flow = Flow::Collective;
    instruction.members = statement.scope().constant(allLanes);
    return true;
}

} // namespace kc::ptx
