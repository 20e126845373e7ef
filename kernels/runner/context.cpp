#include "kernels/runner/context.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <atomic>
#include <bit>

namespace kc::embedded {
std::string_view holdPtx();
}

namespace kc::runner {
namespace {

constexpr int oldestCapability = 75;

/// Twice L2, since its lines are not replaced in strict order of age.
std::size_t flushBytes(const Device& device)
{
    return 2 * static_cast<std::size_t>(std::max(device.l2Size, kibibyte));
}

CUresult compile(Module& module, const std::string& ptx, std::string& log)
{
    constexpr std::size_t logBytes = 2048;
    std::array<char, logBytes> text{};
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values{text.data(), std::bit_cast<void*>(logBytes - 1)};
    const CUresult result =
        cuda().loadModule.attempt(module.out(), ptx.c_str(), options.size(), options.data(), values.data());
    log = trim(text.data());
    return result;
}

} // namespace

Module loadModule(std::string ptx)
{
    Module module;
    std::string log;
    const CUresult result = compile(module, ptx, log);
    if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
        // nvcc stamps its own version on PTX that needs none of its novelties. The driver still checks each
        // instruction.
        if (const std::size_t start = ptx.find("\n.version "); start != std::string::npos) {
            ptx.replace(start, ptx.find('\n', start + 1) - start, "\n.version 8.0");
        }
        if (compile(module, ptx, log) != CUDA_SUCCESS) {
            throw AbsentError(fmt::format("The driver is too old for this PTX. Update it to one for CUDA {}, or build "
                                          "with an older toolkit. {}",
                                          formatCudaVersion(CUDA_VERSION), log));
        }
    } else if (result != CUDA_SUCCESS) {
        throw Error(fmt::format("The driver cannot compile the PTX: {}. {}", describeResult(result), log));
    }
    return module;
}

Context::Current::Current(const Device& device)
{
    if (device.capability < oldestCapability) {
        throw AbsentError("the runner needs compute capability 7.5 or later. On this GPU use `kernelcast profile`.");
    }
    CUcontext context = nullptr;
    driver.device(&handle, device.ordinal);
    if (const CUresult result = driver.retainContext.attempt(&context, handle); result != CUDA_SUCCESS) {
        throw AbsentError(
            fmt::format("it cannot be opened: {}. See with `nvidia-smi` whether another program holds it.",
                        describeResult(result)));
    }
    driver.setContext(context);
}

Context::Current::~Current()
{
    std::ignore = driver.releaseContext.attempt(handle);
}

Context::Context(Device device, EventSink sink)
    : m_device(std::move(device)), m_sink(std::move(sink)), m_monitor(m_device.pciBusId), m_current(m_device)
{
    cuda().createStream(m_stream.out(), CU_STREAM_NON_BLOCKING);
    for (auto& event : m_events) {
        cuda().createEvent(event.out(), CU_EVENT_DEFAULT);
    }
    cuda().function(&m_hold, embedded(embedded::holdPtx()), "hold_stream");
    cuda().allocatePinned(m_holdFlags.out(), 2 * sizeof(int), CU_MEMHOSTALLOC_DEVICEMAP);
    cuda().mappedAddress(&m_holdFlagsOnDevice, m_holdFlags.get(), 0);
    cuda().allocate(m_flushed.out(), flushBytes(m_device));
}

Bytes Context::freeMemory() const
{
    std::size_t free = 0;
    std::size_t total = 0;
    cuda().memoryInfo(&free, &total);
    return static_cast<Bytes>(free);
}

CUmodule Context::embedded(std::string_view ptx)
{
    if (!m_embedded.contains(ptx.data())) {
        m_embedded.emplace(ptx.data(), loadModule(std::string(ptx)));
    }
    return m_embedded.at(ptx.data()).get();
}

void Context::flushL2() const
{
    cuda().fill(m_flushed.get(), 0, flushBytes(m_device), stream());
}

Microseconds Context::time(const std::function<void()>& enqueue)
{
    int looks = 10'000'000; // each crosses the bus, in about a microsecond
    auto* const flags = static_cast<int*>(m_holdFlags.get());
    const std::atomic_ref released(flags[0]);
    const std::atomic_ref gaveUp(flags[1]);
    released = gaveUp = 0;
    std::array<void*, 2> arguments{&m_holdFlagsOnDevice, &looks};
    cuda().launch(m_hold, 1, 1, 1, 1, 1, 1, 0, stream(), arguments.data(), nullptr);
    try {
        cuda().record(m_events[0].get(), stream());
        enqueue();
        cuda().record(m_events[1].get(), stream());
    } catch (...) {
        released = 1;
        throw;
    }
    released = 1;
    synchronize();
    if (gaveUp != 0) {
        throw TaskError(FailureKind::Hang, "Queueing the launches waited for the GPU, so they cannot be timed. If a "
                                           "debugger or a profiler is attached, run without it.");
    }
    float milliseconds = 0;
    cuda().elapsed(&milliseconds, m_events[0].get(), m_events[1].get());
    return 1e3 * milliseconds;
}

Reading Context::observe()
{
    constexpr double secondsBetweenReadings = 0.2;
    if (secondsNow() < m_nextReading) {
        return m_monitor.clocks();
    }
    Reading reading = m_monitor.everything();
    reading.ordinal = m_device.ordinal;
    reading.seconds = secondsNow();
    m_nextReading = reading.seconds + secondsBetweenReadings;
    if (reading.clock || reading.watts || reading.celsius) {
        m_sink(reading);
    }
    return reading;
}

} // namespace kc::runner
