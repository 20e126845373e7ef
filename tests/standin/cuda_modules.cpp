// The stand-in libcuda: modules, functions and launches.

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/domain/gpu.h"
#include "tests/standin/execution.h"

#include <algorithm>
#include <bit>
#include <cstring>

using namespace kc;
using namespace kc::standin;

namespace {

constexpr int smemWithoutOptIn = 48 * 1024;
constexpr int smemWithOptIn = 64 * 1024;

/// CUDA 12.x brought PTX 8.x at most, and 13.x brought 9.x.
void checkPtxVersion(std::string_view text)
{
    constexpr std::string_view directive = "\n.version ";
    int driver = 0;
    cuDriverGetVersion(&driver);
    const std::size_t at = text.find(directive);
    const double version =
        at == std::string_view::npos ? 0 : parseNumber(text.substr(at + directive.size(), 3)).value_or(0);
    const int newest = (driver / 1000 - 4) * 10 + driver % 1000 / 10;
    require(10 * version < newest + 0.5 && setting("STANDIN_NEW_PTX").empty(), CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
}

void writeLog(std::span<const CUjit_option> options, void** values, const char* message)
{
    const auto log = std::ranges::find(options, CU_JIT_ERROR_LOG_BUFFER);
    const auto size = std::ranges::find(options, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
    if (log != options.end() && size != options.end()) {
        std::snprintf(static_cast<char*>(values[log - options.begin()]),
                      std::bit_cast<std::size_t>(values[size - options.begin()]), "%s", message);
    }
}

CUfunc_st& checked(CUfunction function)
{
    require(function != nullptr, CUDA_ERROR_INVALID_HANDLE);
    checkHandle(function->module);
    return *function;
}

std::vector<std::byte> gatherParameters(const ptx::Function& kernel, void** each, void** extra)
{
    std::vector<std::byte> bytes(parameterBytes(kernel));
    require(bytes.empty() || (each == nullptr) != (extra == nullptr), CUDA_ERROR_INVALID_VALUE);
    for (std::size_t i = 0; each != nullptr && i < kernel.parameters.size(); ++i) {
        std::memcpy(&bytes[kernel.parameters[i].offset], each[i], kernel.parameters[i].bytes);
    }
    if (extra != nullptr) {
        std::map<void*, void*> given;
        for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
            given[extra[0]] = extra[1];
        }
        const void* const packed = given[CU_LAUNCH_PARAM_BUFFER_POINTER];
        const auto* const size = static_cast<std::size_t*>(given[CU_LAUNCH_PARAM_BUFFER_SIZE]);
        require(packed != nullptr && size != nullptr, CUDA_ERROR_INVALID_VALUE);
        require(*size == bytes.size(), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
        std::memcpy(bytes.data(), packed, *size);
    }
    return bytes;
}

void checkLimits(const CUfunc_st& function, const KernelLaunch& launch)
{
    const auto within = [](const Dim3& shape, const Dim3& most) {
        return shape.volume() > 0 && shape.x <= most.x && shape.y <= most.y && shape.z <= most.z;
    };
    require(within(launch.grid, {0x7fffffff, 65535, 65535}) && within(launch.block, {1024, 1024, 64}) &&
                launch.block.volume() <= static_cast<double>(function.code->maxThreads.value_or(maxThreadsPerBlock)) &&
                std::cmp_less_equal(launch.dynamicSmemBytes, function.mostDynamicSmemBytes),
            CUDA_ERROR_INVALID_VALUE);
    require(setting("STANDIN_REFUSE") != ptx::plainName(launch.kernel), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values)
{
    return call(Needs::Context, [&] {
        checkPtxVersion(static_cast<const char*>(image));
        CUmod_st loaded;
        try {
            loaded.code = ptx::parseModule(static_cast<const char*>(image), "module.ptx");
        } catch (const Error& error) {
            writeLog({options, count}, values, error.what());
            throw Refusal{CUDA_ERROR_INVALID_PTX};
        }
        require(loaded.code.target <= modelOf(currentContext()->device).capability, CUDA_ERROR_INVALID_PTX);
        for (const ptx::Variable& variable : loaded.code.variables) {
            Block block{std::vector<std::byte>(variable.bytes + 1)};
            std::memcpy(block.bytes.data(), variable.contents.data(), variable.contents.size());
            loaded.variables.push_back(allocate(std::move(block)));
        }
        *module = adopt(std::move(loaded));
    });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image)
{
    return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleUnload(CUmodule module)
{
    return call(Needs::Context, [&] { destroy(module); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name)
{
    return call(Needs::Context, [&] {
        checkHandle(module);
        const auto code = std::ranges::find(module->code.functions, name, &ptx::Function::name);
        require(code != module->code.functions.end() && code->isKernel, CUDA_ERROR_NOT_FOUND);
        const int smem = staticSmemOf(module->code, *code);
        *function = &module->functions.try_emplace(name, module, &*code, smem, smemWithoutOptIn - smem).first->second;
    });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* bytes, CUmodule module, const char* name)
{
    return call(Needs::Context, [&] {
        checkHandle(module);
        const auto variable = std::ranges::find(module->code.variables, name, &ptx::Variable::name);
        require(variable != module->code.variables.end(), CUDA_ERROR_NOT_FOUND);
        *address = module->variables[static_cast<std::size_t>(variable - module->code.variables.begin())];
        *bytes = variable->bytes;
    });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function)
{
    return call(Needs::Context, [&] {
        const std::map<CUfunction_attribute, int> values{
            {CU_FUNC_ATTRIBUTE_NUM_REGS, registersOfEveryKernel},
            {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, checked(function).staticSmemBytes},
            {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 0},
            {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function->mostDynamicSmemBytes}};
        require(values.contains(attribute), CUDA_ERROR_INVALID_VALUE);
        *value = values.at(attribute);
    });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    return call(Needs::Context, [&] {
        require(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value >= 0 &&
                    value <= smemWithOptIn - checked(function).staticSmemBytes,
                CUDA_ERROR_INVALID_VALUE);
        function->mostDynamicSmemBytes = value;
    });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads,
                                                     std::size_t /*dynamicSmemBytes*/)
{
    return call(Needs::Context, [&] {
        checked(function);
        require(threads > 0, CUDA_ERROR_INVALID_VALUE);
        *blocks = modelOf(currentContext()->device).maxThreadsPerSm / threads;
    });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned smemBytes, CUstream stream, void** each,
                        void** extra)
{
    return call(Needs::Context, [&] {
        const KernelLaunch launch{
            checked(function).code->name, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, {}, smemBytes};
        checkLimits(*function, launch);
        const std::vector<std::byte> parameters = gatherParameters(*function->code, each, extra);
        Operation operation{.run = [=](double start) { return execute(*function, launch, parameters, start); }};
        for (const Block* const block : blocksIn(parameters)) {
            if (block->mapped) {
                operation.awaited = block;
                operation.awaitedAsQueued = block->bytes;
            }
        }
        enqueue(stream, std::move(operation));
    });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
