#include "core/ptx/machine/device.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/ptx/machine/block.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace kc::ptx {
namespace {

constexpr Dim3 largestGrid{0x7fffffff, 65535, 65535};
constexpr Dim3 largestBlock{1024, 1024, 64};
constexpr Word largestSmem = Word{227} * 1024; // Hopper's, the most of any architecture
constexpr Word dynamicSmemAlignment = 16;

void checkShape(std::string_view what, const Dim3& shape, const Dim3& largest)
{
    if (std::min({shape.x, shape.y, shape.z}) < 1 || shape.x > largest.x || shape.y > largest.y ||
        shape.z > largest.z) {
        throw Error(fmt::format("A {} of {} cannot launch: CUDA allows up to {}.", what, formatDim3(shape),
                                formatDim3(largest)));
    }
}

/// Only the variables that the kernel can reach take room. The dynamic array follows them.
void layOutSharedMemory(Grid& grid)
{
    const std::vector<Variable>& variables = grid.module.sharedVariables;
    std::vector<bool> used(variables.size());
    for (const Function* const function : grid.module.reachableFrom(grid.kernel)) {
        for (const Preset& preset : function->presets) {
            if (preset.kind == Preset::SharedAddress) {
                used[preset.argument] = true;
            }
        }
    }
    grid.sharedOffsets.resize(variables.size());
    for (const bool dynamic : {false, true}) {
        for (std::size_t i = 0; i < variables.size(); ++i) {
            if (used[i] && (variables[i].bytes == 0) == dynamic) {
                const Word alignment = std::max(variables[i].alignment, dynamic ? dynamicSmemAlignment : 1);
                grid.sharedOffsets[i] = roundUp(grid.staticSmemBytes, alignment);
                grid.staticSmemBytes = grid.sharedOffsets[i] + variables[i].bytes;
            }
        }
    }
}

void setVariable(const Module& module, Memory& memory, const BufferPlan& value)
{
    std::vector<std::string> names;
    for (const Variable& variable : module.variables) {
        names.push_back(plainName(variable.name));
        if (names.back() == value.name && variable.bytes / sizeOf(value.type) < value.count) {
            throw Error(fmt::format("{} has only {} bytes, too few for {} of {}.", value.name, variable.bytes,
                                    value.count, nameOf(value.type)));
        }
    }
    if (std::ranges::count(names, value.name) == 0) {
        throw Error(fmt::format("{} has no __constant__ or __device__ variable \"{}\".{}", module.fileName, value.name,
                                suggestion(value.name, names)));
    }
    value.generate(0, memory.contents(value.name).first(value.bytes()));
}

} // namespace

Device::Device(const Module& module, const LaunchPlan& plan, Limits limits)
    : m_module(module), m_limits(limits), m_memory(limits.touchedBytes)
{
    for (const Variable& variable : module.variables) {
        m_memory.allocate({.name = plainName(variable.name),
                           .type = ElementType::U8,
                           .count = variable.bytes,
                           .fill = Fill::Contents,
                           .contents = variable.contents},
                          variable.space == Space::Constant);
    }
    for (const BufferPlan& value : plan.variables) {
        setVariable(module, m_memory, value);
    }
    for (const BufferPlan& buffer : plan.buffers) {
        m_memory.allocate(buffer);
    }
}

Grid Device::bind(const KernelLaunch& launch)
{
    checkShape("grid", launch.grid, largestGrid);
    checkShape("block", launch.block, largestBlock);
    const Function& kernel = m_module.kernel(launch.kernel);
    const Word mostThreads = std::min<Word>(maxThreadsPerBlock, kernel.maxThreads.value_or(maxThreadsPerBlock));
    if (launch.block.volume() > static_cast<double>(mostThreads)) {
        throw Error(fmt::format("A block of {} cannot launch: {} allows up to {} threads.", formatDim3(launch.block),
                                kernel.maxThreads ? "the kernel's __launch_bounds__" : "CUDA", mostThreads));
    }
    Grid grid{m_module, kernel, m_memory, m_limits, launch.grid, launch.block};
    grid.parameters = packArguments(kernel, launch.arguments, m_memory);
    grid.dynamicSmemBytes = launch.dynamicSmemBytes;
    layOutSharedMemory(grid);
    if (grid.staticSmemBytes + grid.dynamicSmemBytes > largestSmem) {
        throw Error(fmt::format("A block with {} bytes of shared memory cannot launch: no GPU gives one more than {}.",
                                grid.staticSmemBytes + grid.dynamicSmemBytes, largestSmem));
    }
    return grid;
}

Word Device::run(const KernelLaunch& launch, unsigned threads, const Progress& progress)
{
    const Grid grid = bind(launch);
    std::atomic<Word> nextBlock = 0;
    std::atomic<Word> instructions = 0;
    std::stop_source failed;
    std::exception_ptr failure;
    const auto work = [&](bool reports) {
        try {
            // A block that waits for one that has failed must stop too.
            Block block(grid, nullptr, [&] {
                progress.check();
                Progress({}, failed.get_token()).check();
            });
            for (Word index = nextBlock++; index < grid.blockCount() && !failed.stop_requested(); index = nextBlock++) {
                if (reports) {
                    progress.advance(index, grid.blockCount());
                }
                instructions += block.run(index);
            }
        } catch (...) {
            if (failed.request_stop()) {
                failure = std::current_exception();
            }
        }
    };
    {
        const Word wanted =
            std::min<Word>(threads == 0 ? std::thread::hardware_concurrency() : threads, grid.blockCount());
        std::vector<std::jthread> helpers;
        while (helpers.size() + 1 < wanted) {
            helpers.emplace_back(work, false);
        }
        work(true);
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
    return instructions;
}

std::vector<double> Device::read(std::string_view buffer)
{
    return elementsOf(m_memory.contents(buffer), m_memory.find(regionOf(m_memory.addressOf(buffer)))->plan().type);
}

} // namespace kc::ptx
