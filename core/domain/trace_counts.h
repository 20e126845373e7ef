#pragma once

#include "core/base/names.h"

#include <cstdint>

namespace kc {

constexpr std::uint64_t sectorBytes = 32;
constexpr std::uint64_t lineBytes = 128;

/// The unit of an SM that runs an instruction. Special is for transcendentals and conversions.
enum class Pipe { Integer, Fp32, Fp64, Fp16, Tensor, Special, LoadStore, Control };

template <>
struct Names<Pipe> {
    static constexpr auto all = std::to_array<std::string_view>(
        {"integer", "fp32", "fp64", "fp16", "tensor", "special", "load_store", "control"});
};

/// What is counted for each instruction.
enum class Count {
    Warps,
    Threads,  ///< whose guard held
    Splits,   ///< branches at which the warp's lanes parted
    Requests, ///< to global memory, as are the next four
    Sectors,
    UsedBytes, ///< distinct within each request
    Passes,    ///< through L1: one for each 128-byte line
    Scattered, ///< requests that waste sectors and have no regular stride
    LocalBytes,
    SharedRequests,
    Wavefronts,
    IdealWavefronts, ///< had no two lanes wanted different words of one bank
    GlobalAtomics,
    SharedAtomics,
    PartialStores, ///< sectors that a store to global memory fills only in part
};

template <>
struct Names<Count> {
    static constexpr auto all = std::to_array<std::string_view>(
        {"warps", "threads", "splits", "requests", "sectors", "used_bytes", "passes", "scattered", "local_bytes",
         "shared_requests", "wavefronts", "ideal_wavefronts", "global_atomics", "shared_atomics", "partial_stores"});
};

using Counts = Per<Count>;

/// Sectors that a block read again. Element i counts those that need a cache of about 2^i bytes for each block.
using Reuse = std::array<double, 32>;

/// Adds `weight` times each element of `part` to that of `total`.
template <typename Numbers>
void addWeighted(Numbers& total, const Numbers& part, double weight)
{
    for (std::size_t i = 0; i < total.size(); ++i) {
        total.data()[i] += weight * part.data()[i];
    }
}

} // namespace kc
