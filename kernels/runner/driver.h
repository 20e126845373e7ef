#pragma once

#include "core/base/error.h"
#include "core/protocol/events.h"

#include <cudaTypedefs.h>

#include <source_location>
#include <tuple>
#include <utility>

namespace kc::runner {

/// Why a task has no result.
class TaskError : public Error {
public:
    TaskError(FailureKind failure, const std::string& message) : Error(message), kind(failure) {}

    FailureKind kind;
};

/// These throw an AbsentError without a driver, or with one that lacks the function.
void* findDriverFunction(const char* symbol);
/// "CUDA_ERROR_OUT_OF_MEMORY (out of memory)".
std::string describeResult(CUresult result);
/// Throws a TaskError that names the call and its place, unless `result` is success.
void checkResult(CUresult result, const char* symbol, const std::source_location& place);

enum class Patience { Usual, Long };

/// While it lives, the supervisor counts the time towards a hang.
class DriverWait {
public:
    explicit DriverWait(Patience patience);
    DriverWait(const DriverWait&) = delete;
    DriverWait& operator=(const DriverWait&) = delete;
    ~DriverWait();
};

template <typename Pointer>
class DriverCall;

/// A function of the driver. Calling it checks its result, so none can go unchecked by oversight.
template <typename... Parameters>
class DriverCall<CUresult (*)(Parameters...)> {
public:
    explicit DriverCall(const char* symbol, Patience patience = Patience::Usual)
        : m_symbol(symbol), m_patience(patience),
          m_function(reinterpret_cast<CUresult (*)(Parameters...)>(findDriverFunction(symbol)))
    {
    }

    void operator()(Parameters... arguments, const std::source_location& place = std::source_location::current()) const
    {
        checkResult(attempt(arguments...), m_symbol, place);
    }

    [[nodiscard]] CUresult attempt(Parameters... arguments) const
    {
        const DriverWait wait(m_patience);
        return m_function(arguments...);
    }

private:
    const char* m_symbol;
    Patience m_patience;
    CUresult (*m_function)(Parameters...);
};

/// Each symbol is given with the type of that very version, which holds under the headers of CUDA 12 and 13 alike.
struct Driver {
    DriverCall<PFN_cuInit_v2000> init{"cuInit", Patience::Long};
    DriverCall<PFN_cuDriverGetVersion_v2020> version{"cuDriverGetVersion"};

    DriverCall<PFN_cuDeviceGetCount_v2000> deviceCount{"cuDeviceGetCount"};
    DriverCall<PFN_cuDeviceGet_v2000> device{"cuDeviceGet"};
    DriverCall<PFN_cuDeviceGetName_v2000> deviceName{"cuDeviceGetName"};
    DriverCall<PFN_cuDeviceGetAttribute_v2000> deviceAttribute{"cuDeviceGetAttribute"};
    DriverCall<PFN_cuDeviceGetPCIBusId_v4010> pciBusId{"cuDeviceGetPCIBusId"};
    DriverCall<PFN_cuDeviceTotalMem_v3020> totalMemory{"cuDeviceTotalMem_v2"};
    DriverCall<PFN_cuDevicePrimaryCtxRetain_v7000> retainContext{"cuDevicePrimaryCtxRetain", Patience::Long};
    DriverCall<PFN_cuDevicePrimaryCtxRelease_v11000> releaseContext{"cuDevicePrimaryCtxRelease_v2"};
    DriverCall<PFN_cuCtxSetCurrent_v4000> setContext{"cuCtxSetCurrent"};

    DriverCall<PFN_cuModuleLoadDataEx_v2010> loadModule{"cuModuleLoadDataEx", Patience::Long};
    DriverCall<PFN_cuModuleUnload_v2000> unloadModule{"cuModuleUnload"};
    DriverCall<PFN_cuModuleGetFunction_v2000> function{"cuModuleGetFunction", Patience::Long};
    DriverCall<PFN_cuModuleGetGlobal_v3020> variable{"cuModuleGetGlobal_v2"};
    DriverCall<PFN_cuFuncGetAttribute_v2020> functionAttribute{"cuFuncGetAttribute"};
    DriverCall<PFN_cuFuncSetAttribute_v9000> setFunctionAttribute{"cuFuncSetAttribute"};
    DriverCall<PFN_cuOccupancyMaxActiveBlocksPerMultiprocessor_v6050> blocksPerSm{
        "cuOccupancyMaxActiveBlocksPerMultiprocessor"};
    DriverCall<PFN_cuLaunchKernel_v4000> launch{"cuLaunchKernel"};

    DriverCall<PFN_cuMemGetInfo_v3020> memoryInfo{"cuMemGetInfo_v2"};
    DriverCall<PFN_cuMemAlloc_v3020> allocate{"cuMemAlloc_v2"};
    DriverCall<PFN_cuMemFree_v3020> free{"cuMemFree_v2"};
    DriverCall<PFN_cuMemHostAlloc_v2020> allocatePinned{"cuMemHostAlloc"};
    DriverCall<PFN_cuMemFreeHost_v2000> freePinned{"cuMemFreeHost"};
    DriverCall<PFN_cuMemHostGetDevicePointer_v3020> mappedAddress{"cuMemHostGetDevicePointer_v2"};
    DriverCall<PFN_cuMemcpyHtoDAsync_v3020> copyToDevice{"cuMemcpyHtoDAsync_v2"};
    DriverCall<PFN_cuMemcpyDtoHAsync_v3020> copyToHost{"cuMemcpyDtoHAsync_v2"};
    DriverCall<PFN_cuMemcpyDtoDAsync_v3020> copyWithin{"cuMemcpyDtoDAsync_v2"};
    DriverCall<PFN_cuMemsetD8Async_v3020> fill{"cuMemsetD8Async"};

    DriverCall<PFN_cuStreamCreate_v2000> createStream{"cuStreamCreate"};
    DriverCall<PFN_cuStreamDestroy_v4000> destroyStream{"cuStreamDestroy_v2"};
    DriverCall<PFN_cuStreamSynchronize_v2000> synchronize{"cuStreamSynchronize"};
    DriverCall<PFN_cuEventCreate_v2000> createEvent{"cuEventCreate"};
    DriverCall<PFN_cuEventDestroy_v4000> destroyEvent{"cuEventDestroy_v2"};
    DriverCall<PFN_cuEventRecord_v2000> record{"cuEventRecord"};
    DriverCall<PFN_cuEventElapsedTime_v2000> elapsed{"cuEventElapsedTime"};
};

/// Loads and starts the driver on first use. Throws an AbsentError, with the remedy, if no GPU can be used.
const Driver& cuda();

/// "12.4" for 12040.
std::string formatCudaVersion(int version);

/// Gives something back to the driver when it ends. That can fail only after a fault, which has been reported.
template <typename Handle, auto Release>
class Owned {
public:
    Owned() = default;
    Owned(Owned&& other) noexcept : m_driver(other.m_driver), m_handle(std::exchange(other.m_handle, {})) {}
    Owned& operator=(Owned&& other) noexcept
    {
        std::swap(m_handle, other.m_handle);
        return *this;
    }

    ~Owned()
    {
        if (m_handle) {
            std::ignore = (m_driver->*Release).attempt(m_handle);
        }
    }

    Handle get() const { return m_handle; }
    /// For the call that makes it.
    Handle* out() { return &m_handle; }

private:
    const Driver* m_driver = &cuda();
    Handle m_handle{};
};

using DeviceMemory = Owned<CUdeviceptr, &Driver::free>;
using PinnedMemory = Owned<void*, &Driver::freePinned>;
using Module = Owned<CUmodule, &Driver::unloadModule>;

} // namespace kc::runner
