// Each scene checks a family of calls against what NVIDIA's headers document. It expects an A100 with 40 GB.

#include "tests/emulator/check.cuh"

#include <cooperative_groups.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>
#include <thread>

using Ints = std::vector<int>;

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int total = 10;
__managed__ int visits = 5;

/// Appends a digit to each value, so that the result shows the order of launches.
__global__ void append(int* values, int digit)
{
    values[threadIdx.x] = values[threadIdx.x] * 10 + digit;
}

__global__ void weigh()
{
    atomicAdd(&total, weights[threadIdx.x]);
    atomicAdd(&visits, 1);
}

__global__ void __launch_bounds__(64) lastSharedWord(int* out, int words)
{
    extern __shared__ int staged[];
    staged[words - 1] = words;
    __syncthreads();
    *out = staged[words - 1];
}

__global__ void readNextBlock(int* values, int* out)
{
    values[blockIdx.x] = blockIdx.x + 1;
    cooperative_groups::this_grid().sync();
    out[blockIdx.x] = values[(blockIdx.x + 1) % gridDim.x];
}

__global__ void insist(int value)
{
    assert(value > 0);
}

__global__ void sample(cudaTextureObject_t image, cudaTextureObject_t line, cudaSurfaceObject_t surface, float* out)
{
    out[0] = tex2D<float>(image, 1.0f, 0.5f);
    out[1] = tex2D<float>(image, 9.0f, 9.0f);
    out[2] = tex1Dfetch<float>(line, 1);
    out[3] = tex1Dfetch<float>(line, 100);
    surf2Dwrite(-1.0f, surface, 2 * sizeof(float), 0);
}

void memory()
{
    size_t before = 0, after = 0, size = 0;
    OK(cudaMemGetInfo(&before, &size));
    int* values = nullptr;
    GIVES(cudaErrorMemoryAllocation, cudaMalloc(&values, size + 1));
    const size_t count = 3'000'000;
    values = onDevice(count);
    OK(cudaMemGetInfo(&after, &size));
    CHECK(before - after >= count * sizeof(int));
    OK(cudaMemset(values, 1, count * sizeof(int)));
    OK(cudaMemset(values + 1, 0, (count - 2) * sizeof(int)));
    const Ints cleared = fetch(values, count);
    CHECK(cleared[0] == 0x01010101 && cleared.back() == 0x01010101 &&
          std::count(cleared.begin(), cleared.end(), 0) == count - 2);

    static int host[1024] = {7};
    GIVES(cudaErrorInvalidValue, cudaMemcpy(values + count - 1, host, 8, cudaMemcpyHostToDevice));
    GIVES(cudaErrorInvalidValue, cudaMemset(host, 0, 4));
    GIVES(cudaErrorInvalidValue, cudaFree(values + 1));
    OK(cudaFree(values));
    GIVES(cudaErrorInvalidValue, cudaFree(values));

    int *managed = nullptr, *pinned = nullptr, *mapped = nullptr;
    OK(cudaMallocManaged(&managed, 4));
    OK(cudaMallocHost(&pinned, 4));
    OK(cudaHostRegister(host, sizeof host, cudaHostRegisterMapped));
    GIVES(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(host + 1, 4, 0));
    OK(cudaHostGetDevicePointer(&mapped, host, 0));
    *managed = *pinned = 7;
    for (int* const pointer : {managed, pinned, mapped}) {
        append<<<1, 1>>>(pointer, 3);
    }
    OK(cudaDeviceSynchronize());
    CHECK(*managed == 73 && *pinned == 73 && host[0] == 73);
    OK(cudaHostUnregister(host));
    for (const auto& [pointer, type] : std::map<int*, cudaMemoryType>{{managed, cudaMemoryTypeManaged},
                                                                      {pinned, cudaMemoryTypeHost},
                                                                      {onDevice(2) + 1, cudaMemoryTypeDevice},
                                                                      {host, cudaMemoryTypeUnregistered}}) {
        cudaPointerAttributes attributes;
        OK(cudaPointerGetAttributes(&attributes, pointer));
        CHECK(attributes.type == type);
    }

    cudaMemPool_t pool;
    uint64_t used = 0;
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    OK(cudaMallocAsync(&values, 4096, nullptr));
    OK(cudaFreeAsync(values, nullptr));
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &used));
    CHECK(used == 4096);
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    CHECK(used == 0);
}

void boxes()
{
    Ints numbers(24), part(4);
    std::iota(numbers.begin(), numbers.end(), 0);
    cudaMemcpy3DParms in{}, out{};
    in.extent = {4 * sizeof(int), 3, 2};
    OK(cudaMalloc3D(&in.dstPtr, in.extent));
    in.srcPtr = {numbers.data(), 4 * sizeof(int), 4, 3};
    in.kind = out.kind = cudaMemcpyDefault;
    OK(cudaMemcpy3D(&in));
    OK(cudaMemset3D(in.dstPtr, 0, {2 * sizeof(int), 2, 2}));
    out.srcPtr = in.dstPtr;
    out.srcPos = {sizeof(int), 1, 1};
    out.dstPtr = {part.data(), 2 * sizeof(int), 2, 2};
    out.extent = {2 * sizeof(int), 2, 1};
    OK(cudaMemcpy3D(&out));
    CHECK(part == Ints({0, 18, 21, 22}));
    GIVES(cudaErrorInvalidPitchValue,
          cudaMemcpy2D(part.data(), 4, in.dstPtr.ptr, in.dstPtr.pitch, 8, 2, cudaMemcpyDeviceToHost));
}

void symbols()
{
    const int heavier = 100;
    int sum = 0;
    visits += 1;
    OK(cudaMemcpyToSymbol(weights, &heavier, sizeof heavier, 3 * sizeof(int)));
    GIVES(cudaErrorInvalidValue, cudaMemcpyToSymbol(weights, &heavier, sizeof heavier, sizeof weights));
    GIVES(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(sum, &heavier, sizeof heavier));
    weigh<<<1, 4>>>();
    OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    CHECK(sum == 10 + 1 + 2 + 3 + 100 && visits == 10);
    OK(cudaDeviceReset());
    OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    CHECK(sum == 10);
}

void launches()
{
    cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    CHECK(device.major == 8 && device.multiProcessorCount == 108 && device.sharedMemPerBlockOptin == 163 << 10);
    GIVES(cudaErrorInvalidDevice, cudaSetDevice(1));

    int *values = onDevice(4), *out = onDevice(4);
    LAUNCH_GIVES(cudaErrorInvalidConfiguration, append<<<0, 1>>>(values, 1));
    LAUNCH_GIVES(cudaErrorInvalidConfiguration, append<<<1, dim3(64, 32)>>>(values, 1));
    LAUNCH_GIVES(cudaErrorInvalidValue, lastSharedWord<<<1, 65, 4>>>(out, 1));
    LAUNCH_GIVES(cudaErrorInvalidValue, lastSharedWord<<<1, 1, 65536>>>(out, 16384));
    GIVES(cudaErrorInvalidValue,
          cudaFuncSetAttribute(lastSharedWord, cudaFuncAttributeMaxDynamicSharedMemorySize, 164 << 10));
    OK(cudaFuncSetAttribute(lastSharedWord, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    LAUNCH_GIVES(cudaSuccess, lastSharedWord<<<1, 1, 65536>>>(out, 16384));
    CHECK(fetch(out, 1)[0] == 16384 && fetch(values, 1)[0] == 0);

    int blocks = 0;
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, lastSharedWord, 64, 65536));
    CHECK(blocks == 164 / (64 + 1));
    cudaFuncAttributes attributes;
    OK(cudaFuncGetAttributes(&attributes, lastSharedWord));
    CHECK(attributes.maxThreadsPerBlock == 64 && attributes.ptxVersion == 80 && attributes.numRegs > 0);

    void* arguments[] = {&values, &out};
    const auto* kernel = reinterpret_cast<const void*>(readNextBlock);
    GIVES(cudaErrorCooperativeLaunchTooLarge, cudaLaunchCooperativeKernel(kernel, 108 * 2 + 1, 1024, arguments));
    OK(cudaLaunchCooperativeKernel(kernel, 4, 32, arguments));
    CHECK(fetch(out, 4) == Ints({2, 3, 4, 1}));
}

void faults()
{
    const auto expectSticky = [](cudaError_t code) {
        void* pointer = nullptr;
        OK(cudaGetLastError());
        GIVES(code, cudaDeviceSynchronize());
        GIVES(code, cudaMalloc(&pointer, 4));
        OK(cudaDeviceReset());
    };
    append<<<1, 1>>>(nullptr, 1);
    expectSticky(cudaErrorIllegalAddress);
    append<<<1, 1>>>(reinterpret_cast<int*>(onDevice<char>(8) + 1), 1);
    expectSticky(cudaErrorMisalignedAddress);
    insist<<<1, 1>>>(0);
    expectSticky(cudaErrorAssert);
}

void threads()
{
    int* const values = onDevice(4);
    CHECK(cudaSetDevice(1) == cudaErrorInvalidDevice);
    std::vector<std::thread> workers;
    for (int i = 0; i < 4; ++i) {
        workers.emplace_back([=] {
            for (int digit = 1; digit <= 3; ++digit) {
                LAUNCH_GIVES(cudaSuccess, append<<<1, 1, 0, cudaStreamPerThread>>>(values + i, digit + i));
            }
            OK(cudaStreamSynchronize(cudaStreamPerThread));
        });
    }
    for (std::thread& worker : workers) {
        worker.join();
    }
    GIVES(cudaErrorInvalidDevice, cudaPeekAtLastError());
    CHECK(fetch(values, 4) == Ints({123, 234, 345, 456}));
}

void timers()
{
    const size_t bytes = 16 << 20;
    char *device = onDevice<char>(2 * bytes), *host = nullptr;
    OK(cudaMallocHost(&host, 2 * bytes));
    cudaStream_t up, down;
    cudaEvent_t start, end;
    OK(cudaStreamCreate(&up));
    OK(cudaStreamCreate(&down));
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&end));
    float milliseconds = 0;
    GIVES(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, end));
    const auto timeOf = [&](const auto& work) {
        OK(cudaEventRecord(start));
        work();
        OK(cudaEventRecord(end));
        OK(cudaEventSynchronize(end));
        OK(cudaEventElapsedTime(&milliseconds, start, end));
        return milliseconds;
    };
    const auto bothWays = [&](cudaStream_t back) {
        return timeOf([&] {
            OK(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, up));
            OK(cudaMemcpyAsync(host + bytes, device + bytes, bytes, cudaMemcpyDeviceToHost, back));
        });
    };
    const float overlapped = bothWays(down);
    const double gigabytesPerSecond = bytes / overlapped / 1e6;
    CHECK(gigabytesPerSecond > 16 && gigabytesPerSecond < 32); // between the peaks of PCIe 3 and PCIe 4
    CHECK(bothWays(up) > 1.8f * overlapped);

    const auto launch = [&] { append<<<1, 32>>>(reinterpret_cast<int*>(device), 0); };
    const float once = timeOf(launch);
    CHECK(once > 0.0005f && once < 0.02f);
    CHECK(std::abs(timeOf([&] { launch(), launch(), launch(); }) / once - 3) < 0.01f);
    OK(cudaStreamDestroy(up));
    GIVES(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(up));
}

void capture()
{
    int* const values = onDevice(2);
    cudaStream_t main, side;
    cudaEvent_t fork, join;
    OK(cudaStreamCreate(&main));
    OK(cudaStreamCreate(&side));
    OK(cudaEventCreate(&fork));
    OK(cudaEventCreate(&join));
    cudaGraph_t graph;
    const auto record = [&](int digit, bool joins) {
        int* scratch = nullptr;
        OK(cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal));
        OK(cudaMallocAsync(&scratch, 4, main));
        OK(cudaMemsetAsync(scratch, 0, 4, main));
        OK(cudaEventRecord(fork, main));
        OK(cudaStreamWaitEvent(side, fork));
        append<<<1, 1, 0, side>>>(scratch, 9);
        append<<<1, 1, 0, main>>>(values, digit);
        OK(cudaEventRecord(join, side));
        OK(cudaStreamWaitEvent(main, joins ? join : fork));
        OK(cudaMemcpyAsync(values + 1, scratch, 4, cudaMemcpyDeviceToDevice, main));
        OK(cudaFreeAsync(scratch, main));
        return cudaStreamEndCapture(main, &graph);
    };
    GIVES(cudaErrorStreamCaptureUnjoined, record(1, false));
    OK(record(1, true));
    CHECK(fetch(values, 2) == Ints({0, 0}));
    size_t nodes = 0;
    OK(cudaGraphGetNodes(graph, nullptr, &nodes));
    CHECK(nodes == 6);
    cudaGraphExec_t executable;
    OK(cudaGraphInstantiate(&executable, graph));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphLaunch(executable, main));
    OK(cudaGraphLaunch(executable, main));
    OK(record(2, true));
    cudaGraphExecUpdateResultInfo update;
    OK(cudaGraphExecUpdate(executable, graph, &update));
    OK(cudaGraphLaunch(executable, main));
    CHECK(fetch(values, 2) == Ints({112, 9}));

    OK(cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal));
    GIVES(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(main));
    GIVES(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(main, &graph));
    GIVES(cudaErrorStreamCaptureUnsupported, cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
}

void nodes()
{
    int *value = nullptr, digit = 1;
    OK(cudaMallocHost(&value, 4));
    *value = 0;
    void* arguments[] = {&value, &digit};
    const cudaKernelNodeParams kernel{reinterpret_cast<void*>(append), 1, 1, 0, arguments, nullptr};
    const cudaHostNodeParams doubling{[](void* data) { *static_cast<int*>(data) *= 2; }, value};
    cudaGraph_t graph, child;
    cudaGraphNode_t first, second, inner;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphCreate(&child, 0));
    OK(cudaGraphAddHostNode(&inner, child, nullptr, 0, &doubling));
    OK(cudaGraphAddKernelNode(&first, graph, nullptr, 0, &kernel));
    OK(cudaGraphAddChildGraphNode(&second, graph, &first, 1, child));
    cudaGraphExec_t executable;
    OK(cudaGraphInstantiate(&executable, graph));
    const auto afterLaunch = [&] {
        OK(cudaGraphLaunch(executable, nullptr));
        OK(cudaDeviceSynchronize());
        return *value;
    };
    digit = 3;
    CHECK(afterLaunch() == 2);
    OK(cudaGraphExecKernelNodeSetParams(executable, first, &kernel));
    CHECK(afterLaunch() == 46);
    OK(cudaGraphNodeSetEnabled(executable, first, 0));
    CHECK(afterLaunch() == 92);
    cudaGraphExecUpdateResultInfo update;
    GIVES(cudaErrorGraphExecUpdateFailure, cudaGraphExecUpdate(executable, child, &update));
    CHECK(update.result == cudaGraphExecUpdateErrorTopologyChanged);
}

void textures()
{
    std::vector<float> texels{0, 10, 20, 30, 40, 50};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc image{cudaResourceTypeArray}, line{cudaResourceTypeLinear};
    cudaArray_t& array = image.res.array.array;
    OK(cudaMallocArray(&array, &format, 3, 2, cudaArraySurfaceLoadStore));
    OK(cudaMemcpy2DToArray(array, 0, 0, texels.data(), 12, 12, 2, cudaMemcpyHostToDevice));
    GIVES(cudaErrorInvalidValue, cudaMemcpy2DToArray(array, 0, 1, texels.data(), 12, 12, 2, cudaMemcpyHostToDevice));
    line.res.linear = {onDevice<unsigned char>(2), cudaCreateChannelDesc<unsigned char>(), 2};
    OK(cudaMemset(line.res.linear.devPtr, 255, 2));

    cudaTextureDesc filtered{{cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear}, normalised{};
    normalised.readMode = cudaReadModeNormalizedFloat;
    cudaTextureObject_t imageTexture, lineTexture;
    cudaSurfaceObject_t surface;
    OK(cudaCreateTextureObject(&imageTexture, &image, &filtered, nullptr));
    OK(cudaCreateTextureObject(&lineTexture, &line, &normalised, nullptr));
    OK(cudaCreateSurfaceObject(&surface, &image));
    float* const out = onDevice<float>(4);
    sample<<<1, 1>>>(imageTexture, lineTexture, surface, out);
    CHECK(fetch(out, 4) == std::vector<float>({5, 50, 1, 0}));
    OK(cudaMemcpy2DFromArray(texels.data(), 8, array, 4, 0, 8, 2, cudaMemcpyDeviceToHost));
    CHECK(texels == std::vector<float>({10, -1, 40, 50, 40, 50}));
    OK(cudaDestroyTextureObject(imageTexture));
    OK(cudaFreeArray(array));
}

void lacking()
{
    cudaIpcMemHandle_t handle;
    GIVES(cudaErrorNotSupported, cudaIpcGetMemHandle(&handle, onDevice(1)));
}

int main(int count, char** arguments)
{
    return play({{"memory", memory},
                 {"boxes", boxes},
                 {"symbols", symbols},
                 {"launches", launches},
                 {"faults", faults},
                 {"threads", threads},
                 {"timers", timers},
                 {"capture", capture},
                 {"nodes", nodes},
                 {"textures", textures},
                 {"lacking", lacking}},
                count, arguments);
}
