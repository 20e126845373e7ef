// For Hopper, as relocatable code, with a default stream for each thread.

#include "tests/emulator/check.cuh"

#include <cudaTypedefs.h>

extern __device__ int offset;
__device__ int transform(int value);
static __device__ int factor = 2;

__global__ void apply(int* out)
{
    *out = transform(factor++);
}

__global__ void rankInCluster(int* out)
{
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(out[blockIdx.x]));
}

/// Copies the box of 4 x 2 elements whose corner is at (4, 1).
__global__ void loadBox(const __grid_constant__ CUtensorMap map, int* out)
{
    __shared__ alignas(128) int box[8];
    __shared__ uint64_t barrier;
    asm volatile("{ .reg .pred done; mbarrier.init.shared.b64 [%1], 1; fence.proxy.async;"
                 "mbarrier.arrive.expect_tx.shared.b64 _, [%1], 32;"
                 "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%2, {4, 1}], [%1];"
                 "WAIT: mbarrier.try_wait.parity.shared.b64 done, [%1], 0; @!done bra WAIT; }"
                 :
                 : "r"(unsigned(__cvta_generic_to_shared(box))), "r"(unsigned(__cvta_generic_to_shared(&barrier))),
                   "l"(&map)
                 : "memory");
    memcpy(out, box, sizeof box);
}

void files()
{
    int* const out = onDevice(1);
    const int thousand = 1000;
    OK(cudaMemcpyToSymbol(offset, &thousand, sizeof thousand));
    apply<<<1, 1>>>(out);
    CHECK(fetch(out, 1)[0] == 2 * 3 + 1000);
}

void defaultStream()
{
    cudaGraph_t graph;
    size_t nodes = 0;
    int* const out = onDevice(1);
    OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    OK(cudaMemsetAsync(out, 0, 4));
    apply<<<1, 1>>>(out);
    OK(cudaStreamEndCapture(nullptr, &graph));
    OK(cudaGraphGetNodes(graph, nullptr, &nodes));
    CHECK(nodes == 2);
}

void clusters()
{
    int* const out = onDevice(4);
    cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {3, 1, 1};
    const cudaLaunchConfig_t config{4, 1, 0, nullptr, &cluster, 1};
    GIVES(cudaErrorInvalidClusterSize, cudaLaunchKernelEx(&config, rankInCluster, out));
    cluster.val.clusterDim.x = 2;
    OK(cudaLaunchKernelEx(&config, rankInCluster, out));
    CHECK(fetch(out, 4) == std::vector({0, 1, 0, 1}));
}

void tensorMaps()
{
    PFN_cuTensorMapEncodeTiled_v12000 encode = nullptr;
#if CUDART_VERSION >= 12050
    OK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", reinterpret_cast<void**>(&encode), 12000, 0));
#else
    OK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", reinterpret_cast<void**>(&encode), 0));
#endif
    int *matrix = nullptr, *const out = onDevice(8);
    OK(cudaMallocManaged(&matrix, 16 * sizeof(int)));
    for (int i = 0; i < 16; ++i) {
        matrix[i] = i;
    }
    alignas(64) CUtensorMap map;
    const auto encodeWith = [&](cuuint32_t width, cuuint64_t stride) {
        const cuuint64_t extents[] = {8, 2};
        const cuuint32_t box[] = {width, 2}, steps[] = {1, 1};
        return encode(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, matrix, extents, &stride, box, steps, {}, {}, {}, {});
    };
    CHECK(encodeWith(3, 32) == CUDA_ERROR_INVALID_VALUE && encodeWith(4, 40) == CUDA_ERROR_INVALID_VALUE);
    CHECK(encodeWith(4, 32) == CUDA_SUCCESS);
    loadBox<<<1, 1>>>(map, out);
    CHECK(fetch(out, 8) == std::vector({12, 13, 14, 15, 0, 0, 0, 0}));
}

void tooNew()
{
    LAUNCH_GIVES(cudaErrorNoKernelImageForDevice, apply<<<1, 1>>>(nullptr));
}

int main(int count, char** arguments)
{
    return play({{"files", files},
                 {"defaultStream", defaultStream},
                 {"clusters", clusters},
                 {"tensorMaps", tensorMaps},
                 {"tooNew", tooNew}},
                count, arguments);
}
