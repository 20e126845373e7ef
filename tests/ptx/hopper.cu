// Kernels for hopper_test.cpp. Unless one says otherwise, it has four blocks of 128 threads, and `in` holds 0, 1, 2...

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda.h>
#include <cuda_fp8.h>

#include <cassert>
#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

constexpr int threads = 128;

__device__ int place()
{
    return blockIdx.x * threads + threadIdx.x;
}

__device__ unsigned inShared(const void* pointer)
{
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

__device__ void prepare(std::uint64_t* barrier, unsigned arrivals)
{
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(inShared(barrier)), "r"(arrivals) : "memory");
        asm volatile("fence.mbarrier_init.release.cluster;");
    }
    cg::this_cluster().sync();
}

__device__ void expect(std::uint64_t* barrier, unsigned bytes)
{
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(inShared(barrier)), "r"(bytes));
}

__device__ void await(std::uint64_t* barrier, unsigned parity)
{
    for (unsigned done = 0; done == 0;) {
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                     : "=r"(done)
                     : "r"(inShared(barrier)), "r"(parity)
                     : "memory");
    }
}

__device__ void finishStores()
{
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
}

__device__ void loadTile(void* tile, const CUtensorMap& map, int x, int y, std::uint64_t* barrier)
{
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(
            inShared(tile)),
        "l"(&map), "r"(x), "r"(y), "r"(inShared(barrier))
        : "memory");
}

extern "C" {

__global__ void rotateInPhases(const int* in, int* out)
{
    __shared__ int ring[threads];
    __shared__ alignas(Barrier) char room[sizeof(Barrier)];
    Barrier& barrier = *reinterpret_cast<Barrier*>(room);
    if (threadIdx.x == 0) {
        init(&barrier, threads);
    }
    __syncthreads();
    int value = in[place()];
    for (int round = 0; round < 5; ++round) {
        ring[threadIdx.x] = value;
        barrier.arrive_and_wait();
        value = ring[(threadIdx.x + 33) % threads];
        barrier.wait(barrier.arrive());
    }
    out[place()] = value;
}

__global__ void sumThroughPipeline(const int* in, int* out)
{
    using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 2>;
    __shared__ int stages[2][threads];
    __shared__ alignas(State) char room[sizeof(State)];
    const auto block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, reinterpret_cast<State*>(room));
    int sum = 0;
    for (int used = 0, fetched = 0; used < 4; ++used) {
        for (; fetched < 4 && fetched < used + 2; ++fetched) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % 2], in + fetched * threads, sizeof stages[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum += stages[used % 2][threads - 1 - threadIdx.x];
        pipeline.consumer_release();
    }
    out[place()] = sum;
}

__global__ void reverseInBulk(const int* in, int* out)
{
    __shared__ alignas(16) int staged[2][threads];
    __shared__ alignas(Barrier) char room[sizeof(Barrier)];
    Barrier& barrier = *reinterpret_cast<Barrier*>(room);
    if (threadIdx.x == 0) {
        init(&barrier, threads);
    }
    __syncthreads();
    cuda::memcpy_async(cg::this_thread_block(), staged[0], in + blockIdx.x * threads,
                       cuda::aligned_size_t<16>(sizeof staged[0]), barrier);
    barrier.arrive_and_wait();
    staged[1][threadIdx.x] = staged[0][threads - 1 - threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) {
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;" ::"l"(out + place()),
                     "r"(inShared(staged[1])));
        finishStores();
    }
}

__global__ void addInBulk(const int* in, int* out)
{
    __shared__ alignas(16) int staged[threads];
    staged[threadIdx.x] = in[place()];
    __syncthreads();
    if (threadIdx.x == 0) {
        asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.s32 [%0], [%1], 512;" ::"l"(out),
                     "r"(inShared(staged)));
        finishStores();
    }
}

__global__ void __cluster_dims__(2) multicastFromSecond(const int* in, int* out)
{
    __shared__ alignas(16) int staged[threads];
    __shared__ std::uint64_t barrier;
    prepare(&barrier, 1);
    if (threadIdx.x == 0) {
        expect(&barrier, sizeof staged);
    }
    if (threadIdx.x == 0 && cg::this_cluster().block_rank() == 1) {
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], "
                     "512, [%2], %3;" ::"r"(inShared(staged)),
                     "l"(in + place()), "r"(inShared(&barrier)), "h"(std::uint16_t{3}));
    }
    await(&barrier, 0);
    out[place()] = staged[threadIdx.x];
}

__global__ void __cluster_dims__(4) readNextBlock(const int* in, int* out)
{
    __shared__ int own[threads];
    __shared__ int total;
    const auto cluster = cg::this_cluster();
    own[threadIdx.x] = in[place()];
    total = 0;
    cluster.sync();
    const int* const next = cluster.map_shared_rank(own, (cluster.block_rank() + 1) % cluster.num_blocks());
    atomicAdd(cluster.map_shared_rank(&total, 2), 1000);
    cluster.sync();
    out[place()] = next[threadIdx.x] + total + 1000000 * cluster.query_shared_rank(next);
    cluster.sync();
}

__global__ void __cluster_dims__(2) sendToPartner(const int* in, int* out)
{
    __shared__ int received[threads];
    __shared__ std::uint64_t barrier;
    const auto cluster = cg::this_cluster();
    prepare(&barrier, 1);
    if (threadIdx.x == 0) {
        expect(&barrier, sizeof received);
    }
    const unsigned partner = cluster.block_rank() ^ 1;
    asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];" ::"r"(
                     inShared(cluster.map_shared_rank(received + threadIdx.x, partner))),
                 "r"(in[place()]), "r"(inShared(cluster.map_shared_rank(&barrier, partner)))
                 : "memory");
    await(&barrier, 0);
    out[place()] = received[threadIdx.x];
}

__global__ void rotateAcrossGrid(const int* in, int* out)
{
    const auto grid = cg::this_grid();
    out[place()] = in[place()];
    for (int round = 0; round < 3; ++round) {
        grid.sync();
        const int value = out[(place() + 150) % grid.size()];
        grid.sync();
        out[place()] = value;
    }
}

__global__ void sumInTilesOfTwoWarps(const int* in, int* out)
{
    out[place()] = cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), in[place()], cg::plus<int>());
}

/// For any grid: each block's first element becomes its index plus one.
__global__ void waitForEarlierBlock(const int* in, volatile int* out)
{
    if (threadIdx.x == 0) {
        int before = 0;
        while (blockIdx.x > 0 && (before = out[place() - threads]) == 0) {
        }
        out[place()] = before + 1;
    }
}

__global__ void waitWithoutVolatile(const int* in, int* out)
{
    if (threadIdx.x == 0) {
        int before = 0;
        while (blockIdx.x > 0 && before == 0) {
            __threadfence_block();
            before = __ldcg(out + place() - threads);
        }
        __stcg(out + place(), before + 1);
    }
}

__global__ void countUnderLock(const int* in, int* out)
{
    while (atomicCAS(out + 1, 0, 1) != 0) {
        __nanosleep(20);
    }
    __threadfence();
    *static_cast<volatile int*>(out) = *static_cast<volatile int*>(out) + in[place()];
    __threadfence();
    atomicExch(out + 1, 0);
}

__global__ void sumOnHeap(const int* in, int* out)
{
    const int count = threadIdx.x % 7 + 1;
    auto* const numbers = static_cast<volatile int*>(malloc(count * sizeof(int)));
    for (int i = 0; i < count; ++i) {
        numbers[i] = in[place()];
    }
    __syncthreads();
    for (int i = 0; i < count; ++i) {
        out[place()] += numbers[i];
    }
    free(const_cast<int*>(numbers));
    out[place()] += malloc(1 << 30) == nullptr ? 0 : 1;
}

__global__ void spinOnClocks(const int* in, int* out)
{
    const long long start = clock64();
    while (clock64() - start < 5000) {
    }
    std::uint64_t times[2];
    asm volatile("mov.u64 %0, %%globaltimer; nanosleep.u32 900; mov.u64 %1, %%globaltimer;"
                 : "=l"(times[0]), "=l"(times[1]));
    out[place()] =
        (static_cast<unsigned>(clock()) - static_cast<unsigned>(start) >= 5000) + 2 * (times[1] - times[0] >= 900);
}

/// Each of the 256 codes, through a float and back; the two NaNs of E4M3 become 0x7f.
__global__ void convertFp8(const int* in, int* out)
{
    __nv_fp8_e4m3 narrow;
    narrow.__x = in[place()] % 256;
    out[place()] = __nv_fp8_e4m3(static_cast<float>(narrow)).__x;
}

__global__ void waitForNobody(const int* in, volatile int* out)
{
    while (blockIdx.x == 2 && *out == 0) {
    }
}

__global__ void expectTooMuch(const int* in, int* out)
{
    __shared__ std::uint64_t barrier;
    prepare(&barrier, threads);
    expect(&barrier, 16);
    await(&barrier, 0);
}

__global__ void printAndAssert(const int* in, int* out)
{
    if (threadIdx.x == 1) {
        printf("%d: %5.2f %s %llx%%\n", in[place()], blockIdx.x / 4.0F, "text", 1ULL << 40);
    }
    assert(in[place()] != 500);
}

/// One block. It loads a tile of 1024 bytes, and gives them as they lie in shared memory.
__global__ void showTile(const __grid_constant__ CUtensorMap map, int x, int y, int* out)
{
    __shared__ alignas(1024) int tile[2 * threads];
    __shared__ std::uint64_t barrier;
    tile[threadIdx.x] = tile[threads + threadIdx.x] = -1;
    prepare(&barrier, 1);
    if (threadIdx.x == 0) {
        expect(&barrier, sizeof tile);
        loadTile(tile, map, x, y, &barrier);
    }
    await(&barrier, 0);
    out[threadIdx.x] = tile[threadIdx.x];
    out[threads + threadIdx.x] = tile[threads + threadIdx.x];
}

/// A cluster of two. Both get the tile at the origin from one load; the first stores it at (x, y), and then the second
/// adds it there.
__global__ void storeAndAddTile(const __grid_constant__ CUtensorMap from, const __grid_constant__ CUtensorMap to, int x,
                                int y)
{
    __shared__ alignas(1024) int tile[2 * threads];
    __shared__ std::uint64_t barrier;
    prepare(&barrier, 1);
    if (threadIdx.x == 0) {
        expect(&barrier, sizeof tile);
    }
    if (place() == 0) {
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
                     "[%0], [%1, {0, 0}], [%2], %3;" ::"r"(inShared(tile)),
                     "l"(&from), "r"(inShared(&barrier)), "h"(std::uint16_t{3}));
    }
    await(&barrier, 0);
    if (place() == 0) {
        asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&to), "r"(x),
                     "r"(y), "r"(inShared(tile)));
        finishStores();
    }
    cg::this_cluster().sync();
    if (place() == threads) {
        asm volatile(
            "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.tile.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&to),
            "r"(x), "r"(y), "r"(inShared(tile)));
        finishStores();
    }
}

/// One block: 64 × k halves times the transpose of 8 × k, in steps of 64. As is usual, one thread of the warpgroup
/// fetches the next tiles as soon as its own wait for the products ends.
__global__ void multiplyTiles(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, int k,
                              float* out)
{
    __shared__ alignas(1024) std::uint16_t tiles[64 + 8][64];
    __shared__ std::uint64_t barrier;
    const auto descriptor = [](const void* start) { return 1ULL << 62 | 64ULL << 32 | inShared(start) >> 4; };
    float sums[4] = {};
    prepare(&barrier, 1);
    for (int step = 0; step < k / 64; ++step) {
        if (threadIdx.x == 0) {
            expect(&barrier, sizeof tiles);
            loadTile(tiles[0], a, 64 * step, 0, &barrier);
            loadTile(tiles[64], b, 64 * step, 0, &barrier);
        }
        await(&barrier, step % 2);
        asm volatile("wgmma.fence.sync.aligned;");
        for (int inner = 0; inner < 64; inner += 16) {
            asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
                         : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                         : "l"(descriptor(tiles[0] + inner)), "l"(descriptor(tiles[64] + inner)));
        }
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
    }
    for (int i = 0; i < 4; ++i) {
        out[(threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4 + i / 2 * 8) * 8 + threadIdx.x % 4 * 2 + i % 2] = sums[i];
    }
}

} // extern "C"
