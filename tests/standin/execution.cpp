#include "tests/standin/execution.h"

#include "core/base/error.h"
#include "core/ptx/machine/device.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

namespace kc::standin {
namespace {

using ptx::Word;

Word wordAt(std::span<const std::byte> bytes, std::size_t offset, std::size_t size = sizeof(Word))
{
    Word word = 0;
    std::memcpy(&word, &bytes[offset], size);
    return word;
}

/// The interpreter takes typed values where the driver takes bytes.
std::vector<KernelArgument> argumentsOf(const ptx::Function& kernel, std::span<const std::byte> bytes)
{
    std::vector<KernelArgument> arguments;
    for (const ptx::Parameter& parameter : kernel.parameters) {
        const Word size = parameter.isAggregate ? 1 : parameter.bytes;
        const auto types = valuesOf<ElementType>();
        const ElementType type = *std::ranges::find_if(types, [&](ElementType one) {
            return sizeOf(one) == size && isFloating(one) == (!parameter.isAggregate && parameter.type.isReal());
        });
        for (Word at = 0; at < parameter.bytes; at += size) {
            arguments.emplace_back(Scalar{type, wordAt(bytes, parameter.offset + at, size)});
        }
    }
    return arguments;
}

/// Copies the blocks that a launch can reach into the interpreter, and back. A pointer to anything else faults there.
class Mirror {
public:
    Mirror(const CUmod_st& module, ptx::Memory& memory) : m_memory(memory)
    {
        for (std::size_t i = 0; i < module.variables.size(); ++i) {
            copyIn(blockAt(module.variables[i])->second, ptx::plainName(module.code.variables[i].name));
        }
    }

    void relocate(std::span<std::byte> parameters)
    {
        for (std::size_t at = 0; at + sizeof(Word) <= parameters.size(); at += sizeof(Word)) {
            if (auto* const found = blockAt(wordAt(parameters, at))) {
                const std::string name = std::to_string(found->first);
                if (!m_copies.contains(&found->second)) {
                    m_memory.allocate({name, ElementType::U8, found->second.bytes.size(), Fill::Zeros});
                    copyIn(found->second, name);
                }
                const Word moved = m_memory.addressOf(name) + wordAt(parameters, at) - found->first;
                std::memcpy(&parameters[at], &moved, sizeof(Word));
            }
        }
    }

    void copyBack(bool spoil)
    {
        for (auto& [block, copy] : m_copies) {
            const bool changed = std::memcmp(block->bytes.data(), copy.data(), copy.size()) != 0;
            std::memcpy(block->bytes.data(), copy.data(), copy.size());
            if (spoil && changed) {
                block->bytes.back() ^= std::byte{0x40};
            }
        }
    }

private:
    void copyIn(Block& block, const std::string& name)
    {
        const std::span<std::byte> copy = m_copies[&block] = m_memory.contents(name);
        std::memcpy(copy.data(), block.bytes.data(), copy.size());
    }

    ptx::Memory& m_memory;
    std::map<Block*, std::span<std::byte>> m_copies;
};

bool strikes(const char* fault, const KernelLaunch& launch)
{
    return setting(fault) == ptx::plainName(launch.kernel);
}

/// The supervisor sleeps only once it has passed on all that this worker wrote.
bool parentSleeps()
{
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(getppid()) + "/stat"), status);
    return status.find(") S ") != std::string::npos;
}

void injectFaults(const KernelLaunch& launch)
{
    if (strikes("STANDIN_KILL_PARENT", launch)) {
        while (!parentSleeps()) {
            std::this_thread::yield();
        }
        kill(getppid(), SIGKILL);
    }
    while (strikes("STANDIN_HANG", launch) || strikes("STANDIN_KILL_PARENT", launch)) {
        pause();
    }
    if (strikes("STANDIN_CRASH", launch)) {
        raise(SIGKILL);
    }
    if (strikes("STANDIN_FAULT", launch)) {
        throw Error("an injected fault");
    }
}

double timeOf(double instructions, const std::set<Block*>& blocks)
{
    constexpr double launchTime = 2;
    constexpr double coldPenalty = 7;
    const Model& model = modelOf(currentContext()->device);
    double bytes = 0;
    for (const Block* const block : blocks) {
        if (block->mapped) {
            return launchTime;
        }
        bytes += static_cast<double>(block->bytes.size());
    }
    const double bytesPerMicrosecond =
        numberSetting("STANDIN_DRAM_SHARE", 0.9) * 2 * model.memoryKilohertz / 1e3 * model.busBits / 8;
    static bool slowTurn = false;
    slowTurn = !slowTurn;
    return (launchTime + std::max(instructions, bytes > model.l2Bytes ? bytes / bytesPerMicrosecond : 0) +
            (std::exchange(currentContext()->flushed, false) ? coldPenalty : 0)) *
           (slowTurn ? 1 + numberSetting("STANDIN_NOISE", 0) : 1);
}

void report(const CUfunc_st& function, const KernelLaunch& launch, double start, double time)
{
    const auto extents = [](const Dim3& shape) {
        return std::array{static_cast<unsigned>(shape.x), static_cast<unsigned>(shape.y),
                          static_cast<unsigned>(shape.z)};
    };
    if (machine().observer != nullptr) {
        machine().observer({function.code->name.c_str(), currentContext()->device, extents(launch.grid),
                            extents(launch.block), registersOfEveryKernel, function.staticSmemBytes,
                            static_cast<int>(launch.dynamicSmemBytes), static_cast<std::uint64_t>(1e3 * start),
                            static_cast<std::uint64_t>(1e3 * (start + time))});
    }
}

} // namespace

double execute(const CUfunc_st& function, KernelLaunch launch, std::vector<std::byte> parameters, double start)
{
    try {
        injectFaults(launch);
        const std::set<Block*> blocks = blocksIn(parameters);
        ptx::Device device(function.module->code, {});
        Mirror mirror(*function.module, device.memory());
        mirror.relocate(parameters);
        launch.arguments = argumentsOf(*function.code, parameters);
        const double time = timeOf(static_cast<double>(device.run(launch, 1)), blocks);
        mirror.copyBack(strikes("STANDIN_WRONG", launch));
        report(function, launch, start, time);
        return time;
    } catch (const Error& error) {
        std::fprintf(stderr, "stand-in driver: %s\n", error.what());
        currentContext()->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
        return 0;
    }
}

int staticSmemOf(const ptx::Module& module, const ptx::Function& kernel)
{
    const std::vector<std::byte> zeros(parameterBytes(kernel));
    ptx::Device device(module, {});
    return static_cast<int>(device.bind({kernel.name, {}, {}, argumentsOf(kernel, zeros)}).layout->staticSmemBytes);
}

std::set<Block*> blocksIn(std::span<const std::byte> parameters)
{
    std::set<Block*> blocks;
    for (std::size_t at = 0; at + sizeof(Word) <= parameters.size(); at += sizeof(Word)) {
        if (auto* const found = blockAt(wordAt(parameters, at))) {
            blocks.insert(&found->second);
        }
    }
    return blocks;
}

std::size_t parameterBytes(const ptx::Function& kernel)
{
    return kernel.parameters.empty() ? 0 : kernel.parameters.back().offset + kernel.parameters.back().bytes;
}

} // namespace kc::standin
