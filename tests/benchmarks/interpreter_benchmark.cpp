// The PTX interpreter's speed on one core, against Oclgrind where that is installed, and the cost of tracing the suite.

#include "core/ptx/observe/tracing.h"
#include "core/system/process.h"
#include "core/system/programs.h"
#include "kernels/suite/suite.h"
#include "tests/benchmarks/figure.h"

#include <QTemporaryDir>

#include <fmt/core.h>
#include <sys/resource.h>

#include <fstream>

using namespace kc;
using test::printFigure;

namespace {

constexpr int matmulSide = 256;

/// matmul_tiled of kernels/suite/matrices.cu, line for line.
constexpr std::string_view openClMatmul = R"(
kernel void matmul(global const float* a, global const float* b, global float* out, int n)
{
    local float left[32][32], right[32][32];
    const int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += 32) {
        left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        right[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < 32; ++k) sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n) out[row * n + column] = sum;
})";

rusage usageOf(int who)
{
    rusage usage{};
    getrusage(who, &usage);
    return usage;
}

/// Processor time, with that of child processes, so that other work on the machine counts for less.
double processorSeconds(const std::function<void()>& action)
{
    const auto now = [] {
        double seconds = 0;
        for (const rusage& usage : {usageOf(RUSAGE_SELF), usageOf(RUSAGE_CHILDREN)}) {
            seconds += static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                       static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
        }
        return seconds;
    };
    const double start = now();
    action();
    return now() - start;
}

/// Less its time for one block, which is nearly all the compiling of the kernel.
std::optional<double> oclgrindSeconds()
{
    const std::optional<std::filesystem::path> program = findProgram("oclgrind-kernel");
    if (!program) {
        return std::nullopt;
    }
    const QTemporaryDir folder;
    const std::string source = folder.filePath("matmul.cl").toStdString();
    std::ofstream(source) << openClMatmul;
    const auto time = [&](int side) {
        const std::string buffer = fmt::format("<size={} fill=1>\n", 4 * side * side);
        std::ofstream(source + ".sim") << fmt::format("{0}\nmatmul\n{1} {1} 1\n32 32 1\n{2}{2}{2}<size=4> {1}\n",
                                                      source, side, buffer);
        return processorSeconds([&] {
            const ProcessResult result = runProcess({*program, {"--num-threads", "1", source + ".sim"}});
            if (result.status != 0 || !result.err.empty()) {
                throw std::runtime_error(result.err);
            }
        });
    };
    return time(matmulSide) - time(32);
}

void timeMatmul(const ptx::Module& module)
{
    const LaunchPlan plan = suite::kernelNamed("matmul_tiled").plan(suite::Sizes(fmt::format("n={}", matmulSide)));
    double instructions = 0;
    double running = std::numeric_limits<double>::max();
    double tracing = running;
    for (int repeat = 0; repeat < 5; ++repeat) {
        running = std::min(running, processorSeconds([&] {
                               instructions = static_cast<double>(ptx::Device(module, plan).run(plan.launches[0], 1));
                           }));
        tracing = std::min(tracing, processorSeconds([&] { ptx::tracePlan(module, plan, {.effort = std::nullopt}); }));
    }
    printFigure("interpret tiled matmul: warp instructions", instructions / running / 1e6, "million a second",
                "at least 10");
    printFigure("the same while tracing", instructions / tracing / 1e6, "million a second", "at least 5");
    if (const std::optional<double> oclgrind = oclgrindSeconds()) {
        printFigure("Oclgrind on the same algorithm", *oclgrind / running, "times as long", "at least 20");
    }
}

void timeSuite(const ptx::Module& module)
{
    double longest = 0;
    for (const suite::Kernel& kernel : suite::kernels()) {
        std::pair<double, std::string> slowest;
        for (const std::string& params : kernel.sizes) {
            slowest =
                std::max(slowest, {processorSeconds([&] { ptx::tracePlan(module, kernel.plan(suite::Sizes(params))); }),
                                   params});
        }
        fmt::print(stderr, "{:<24} {:.2f} s at {}\n", kernel.name, slowest.first, slowest.second);
        longest = std::max(longest, slowest.first);
    }
    printFigure("trace the slowest suite kernel, at its slowest size", longest, "s", "at most 2");
    printFigure("peak memory over the whole suite",
                static_cast<double>(usageOf(RUSAGE_SELF).ru_maxrss) * kibibyte / 1e6, "MB", "at most 500");
}

} // namespace

int main()
{
    try {
        if (suite::compiledPtx().empty()) {
            constexpr int skipped = 77;
            std::fputs("nvcc was not found when the build was configured.\n", stderr);
            return skipped;
        }
        const ptx::Module module = ptx::parseModule(suite::compiledPtx(), "suite.ptx");
        timeMatmul(module);
        timeSuite(module);
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
    return 0;
}
