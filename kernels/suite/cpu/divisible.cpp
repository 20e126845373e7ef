#include "kernels/suite/cpu/divisible.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/domain/params.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

namespace kc::cpu {
namespace {

/// Starting a thread takes tens of microseconds, so each must have a few turns of about that length.
constexpr Index elementsInTurn = Index{1} << 17;
constexpr Index turnsWorthAThread = 2;
constexpr Index productRowsInTurn = 64; ///< over which the copying of each panel is spread
constexpr Index longestVector = Index{1} << 30;
constexpr Index longestSide = Index{1} << 15;

constexpr Divisible vectorSum{
    .name = "saxpy",
    .alias = "axpy",
    .mostN = longestVector,
    .params = [](Index, Index rows) { return fmt::format("n={}", rows); },
    .divide = [](Index n) { return Division{n, n, 2, {{{"a", 1}, {"b", 1}}}, {"out", 1}, elementsInTurn}; },
    .compute =
        [](const Division&, const Buffers& buffers, Range rows) {
            saxpy(buffers.alpha, buffers.inputs[0] + rows.begin, buffers.inputs[1] + rows.begin,
                  buffers.output + rows.begin, rows.size());
        },
};

constexpr Divisible product{
    .name = "matmul_tiled",
    .alias = "matmul",
    .dimensions = 2,
    .mostN = longestSide,
    .params = [](Index n, Index) { return fmt::format("n={}", n); },
    .divide =
        [](Index n) {
            const auto flopsPerRow = static_cast<double>(2 * n * n);
            return Division{n, n, flopsPerRow, {{{"a", n}, {"b", 0, n * n}}}, {"out", n}, productRowsInTurn};
        },
    .compute =
        [](const Division& division, const Buffers& buffers, Range rows) {
            const Index first = rows.begin * division.n;
            multiplyRows(buffers.inputs[0] + first, buffers.inputs[1], buffers.output + first, rows.size(), division.n);
        },
};

template <Index Side>
constexpr Divisible filter(std::string_view name, std::string_view alias)
{
    return {
        .name = name,
        .alias = alias,
        .dimensions = 2,
        .leastN = Side,
        .mostN = longestSide,
        .params = [](Index n, Index rows) { return fmt::format("rows={} cols={}", rows + Side - 1, n); },
        .divide =
            [](Index n) {
                const Index inner = n - Side + 1;
                const std::array<Operand, 2> inputs{{{"a", n, (Side - 1) * n}, {"weights", 0, Side * Side}}};
                const auto flopsPerRow = static_cast<double>(2 * Side * Side * inner);
                return Division{n,      inner,      flopsPerRow,
                                inputs, {"out", n}, std::max<Index>(1, elementsInTurn / Side / n)};
            },
        .compute =
            [](const Division& division, const Buffers& buffers, Range rows) {
                const Index first = rows.begin * division.n;
                filterRows(buffers.inputs[0] + first, buffers.inputs[1], buffers.output + first, rows.size(),
                           division.n, Side);
            },
    };
}

constexpr std::array allDivisibles{vectorSum, product, filter<3>("conv2d_3x3", "conv2d"),
                                   filter<7>("conv2d_7x7", "conv2d_7")};

} // namespace

std::span<const Divisible> divisibles()
{
    return allDivisibles;
}

const Divisible& divisibleNamed(std::string_view name)
{
    std::vector<std::string> names;
    for (const Divisible& kernel : allDivisibles) {
        if (name == kernel.name || name == kernel.alias) {
            return kernel;
        }
        names.emplace_back(kernel.name);
    }
    throw Error(fmt::format(R"("{}" has no CPU version. These have one: {}.)", name, join(names)));
}

Division divisionOf(const Divisible& kernel, double n)
{
    if (n < static_cast<double>(kernel.leastN) || n > static_cast<double>(kernel.mostN) || n != std::floor(n)) {
        throw Error(fmt::format("{} needs a whole number n from {} to {}.", kernel.name, kernel.leastN, kernel.mostN));
    }
    return kernel.divide(static_cast<Index>(n));
}

Division divisionOf(const Divisible& kernel, std::string_view params)
{
    const std::vector<Param> given = parseParams(params);
    const auto isSide = [&](const Param& param) {
        const bool named =
            param.name == "n" || (kernel.dimensions > 1 && (param.name == "rows" || param.name == "cols"));
        return named && param.value == given.front().value && parseNumber(param.value);
    };
    if (given.empty() || !std::ranges::all_of(given, isSide)) {
        throw Error(fmt::format(R"("{}" is not a size of {}. Give one number, as in n=4096.)", params, kernel.name));
    }
    return divisionOf(kernel, *parseNumber(given.front().value));
}

unsigned availableThreads()
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores))
                                                           : std::max(1U, std::thread::hardware_concurrency());
}

bool computeRows(const Divisible& kernel, const Division& division, const Buffers& buffers, Range rows,
                 unsigned threads, const std::stop_token& stop)
{
    // Turns of one length, and as many for each thread, so that none is left to finish alone.
    const Index leastTurns = (rows.size() + division.rowsInTurn - 1) / division.rowsInTurn;
    const Index workers = std::clamp<Index>(leastTurns / turnsWorthAThread, 1, std::max(1U, threads));
    const Index turns = (leastTurns + workers - 1) / workers * workers;
    std::atomic<Index> next = 0;
    const auto work = [&] {
        for (Index turn = 0; !stop.stop_requested() && (turn = next++) < turns;) {
            kernel.compute(division, buffers,
                           {rows.begin + rows.size() * turn / turns, rows.begin + rows.size() * (turn + 1) / turns});
        }
    };
    {
        std::vector<std::jthread> helpers(static_cast<std::size_t>(workers - 1));
        std::ranges::generate(helpers, [&] { return std::jthread(work); });
        work();
    }
    return next >= turns;
}

} // namespace kc::cpu
