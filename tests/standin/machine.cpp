#include "tests/standin/machine.h"

#include "core/base/text.h"

#include <algorithm>

namespace kc::standin {
namespace {

constexpr double callTime = 50;
constexpr std::size_t queueDepth = 1024;

void passHostTime()
{
    machine().hostTime += callTime;
    for (CUctx_st& context : machine().contexts) {
        for (Operation& operation : context.queue) {
            if (operation.awaited != nullptr && operation.awaited->bytes != operation.awaitedAsQueued) {
                operation.awaited = nullptr;
                operation.queuedAt = machine().hostTime;
            }
        }
    }
}

} // namespace

Machine::Machine()
{
    // The figures of real GPUs are those that deviceQuery prints for them.
    const std::map<char, Model> known{
        {'T', {"Tesla T4", 75, 40, 1024, 1'590'000, 5'001'000, 256, 4 << 20, std::size_t{15'102} << 20U}},
        {'v', {"Tesla V100-PCIE-16GB", 70, 80, 2048, 1'380'000, 877'000, 4096, 6 << 20, std::size_t{16'144} << 20U}},
        {'x', {"Stand-in Tiny", 86, 1, 256, 1000, 1000, 32, 16 << 12, std::size_t{1} << 20U}}};
    for (const char letter : setting("STANDIN_DEVICES", "T")) {
        contexts.push_back({static_cast<int>(models.size())});
        models.push_back(known.at(letter));
    }
}

Machine& machine()
{
    static auto* const only = new Machine; // others' exit handlers may still call the driver
    return *only;
}

CUcontext& currentContext()
{
    thread_local CUcontext current = nullptr;
    return current;
}

std::string setting(const char* name, const std::string& otherwise)
{
    const char* const value = std::getenv(name);
    return value != nullptr ? value : otherwise;
}

double numberSetting(const char* name, double otherwise)
{
    return parseNumber(setting(name)).value_or(otherwise);
}

CUresult call(Needs needs, const std::function<void()>& body)
{
    const std::lock_guard lock(machine().mutex);
    passHostTime();
    try {
        require(needs == Needs::Nothing || machine().initialised, CUDA_ERROR_NOT_INITIALIZED);
        if (needs == Needs::Context) {
            require(currentContext() != nullptr, CUDA_ERROR_INVALID_CONTEXT);
            require(currentContext()->references > 0, CUDA_ERROR_CONTEXT_IS_DESTROYED);
            require(currentContext()->fault == CUDA_SUCCESS, currentContext()->fault);
        }
        body();
    } catch (const Refusal& refusal) {
        return refusal.result;
    }
    return CUDA_SUCCESS;
}

const Model& modelOf(CUdevice device)
{
    require(device >= 0 && device < std::ssize(machine().models), CUDA_ERROR_INVALID_DEVICE);
    return machine().models[static_cast<std::size_t>(device)];
}

void checkHandle(const void* handle)
{
    const auto found = machine().handles.find(handle);
    require(found != machine().handles.end() && found->second.first == currentContext(), CUDA_ERROR_INVALID_HANDLE);
}

void destroy(const void* handle)
{
    checkHandle(handle);
    drain();
    machine().handles.erase(handle);
}

CUdeviceptr allocate(Block block)
{
    // Addresses are never given twice, so that one used after it was freed is caught.
    static CUdeviceptr next = 0x7000'0000'0000;
    constexpr CUdeviceptr gap = 1U << 20U;
    const CUdeviceptr address = next;
    next += ptx::roundUp(block.bytes.size() + gap, gap);
    block.owner = currentContext();
    machine().blocks[address] = std::move(block);
    return address;
}

std::pair<const CUdeviceptr, Block>* blockAt(CUdeviceptr address)
{
    auto after = machine().blocks.upper_bound(address);
    if (after == machine().blocks.begin()) {
        return nullptr;
    }
    auto& found = *--after;
    return address - found.first < found.second.bytes.size() && found.second.owner == currentContext() ? &found
                                                                                                       : nullptr;
}

void enqueue(CUstream stream, Operation operation)
{
    if (stream != nullptr) {
        checkHandle(stream);
    }
    if (currentContext()->queue.size() >= queueDepth) {
        drain();
    }
    operation.queuedAt = machine().hostTime;
    currentContext()->queue.push_back(std::move(operation));
}

void drain()
{
    CUctx_st& context = *currentContext();
    for (const Operation& operation : std::exchange(context.queue, {})) {
        const double start = std::max(context.busyUntil, operation.queuedAt);
        context.busyUntil = start + operation.run(start);
        require(context.fault == CUDA_SUCCESS, context.fault);
    }
    machine().hostTime = std::max(machine().hostTime, context.busyUntil);
}

} // namespace kc::standin

void standInObserveLaunches(kc::standin::LaunchObserver observer)
{
    kc::standin::machine().observer = observer;
}
