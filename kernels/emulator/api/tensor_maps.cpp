#include "core/ptx/machine/tensor_map.h"
#include "kernels/emulator/api/driver.h"
#include "kernels/emulator/runtime/launches.h"

#include <cstring>

using namespace kc::emulator;
using kc::ptx::TensorMap;

// The limits are those that cuda.h gives for cuTensorMapEncodeTiled.

namespace {

static_assert(sizeof(TensorMap) == sizeof(CUtensorMap));

struct TensorElement {
    TensorMap::Element element;
    unsigned bytes;
};

/// In the order of CUtensorMapDataType.
constexpr auto tensorElements = std::to_array<TensorElement>({{TensorMap::U8, 1},
                                                              {TensorMap::U16, 2},
                                                              {TensorMap::U32, 4},
                                                              {TensorMap::S32, 4},
                                                              {TensorMap::U64, 8},
                                                              {TensorMap::S64, 8},
                                                              {TensorMap::F16, 2},
                                                              {TensorMap::F32, 4},
                                                              {TensorMap::F64, 8},
                                                              {TensorMap::Bf16, 2},
                                                              {TensorMap::F32Ftz, 4},
                                                              {TensorMap::Tf32, 4},
                                                              {TensorMap::Tf32Ftz, 4}});

kc::ptx::Word alignmentIn(const TensorMap& map)
{
    return map.interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 32 : 16;
}

void setAddress(TensorMap& map, const void* address)
{
    map.address = std::bit_cast<kc::ptx::Word>(address);
    require(map.address % alignmentIn(map) == 0);
}

void checkLayout(const TensorMap& map, unsigned elementBytes)
{
    if (map.interleave == CU_TENSOR_MAP_INTERLEAVE_NONE) {
        const unsigned rowBytes = map.box[0] * elementBytes;
        require(rowBytes % 16 == 0 && (map.swizzle == CU_TENSOR_MAP_SWIZZLE_NONE || rowBytes <= 16U << map.swizzle));
    } else {
        require(map.lastDimension >= 2 &&
                (map.interleave == CU_TENSOR_MAP_INTERLEAVE_16B || map.swizzle == CU_TENSOR_MAP_SWIZZLE_32B));
    }
    require(map.fillsNan == 0 || map.element >= TensorMap::F16);
}

/// The driver asks for less alignment than CUDA 13 gives the type, so a map is copied as bytes.
void checkDestination(const CUtensorMap* map)
{
    require(gpu().architecture.capability >= firstCapabilityWithClusters, cudaErrorNotSupported);
    require(map != nullptr && std::bit_cast<std::uintptr_t>(map) % 64 == 0);
}

} // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* tensorMap, CUtensorMapDataType tensorDataType, cuuint32_t tensorRank,
                                void* globalAddress, const cuuint64_t* globalDim, const cuuint64_t* globalStrides,
                                const cuuint32_t* boxDim, const cuuint32_t* elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion l2Promotion, CUtensorMapFloatOOBfill oobFill)
{
    return driverCall([&] {
        checkDestination(tensorMap);
        if (tensorDataType >= tensorElements.size() || swizzle > CU_TENSOR_MAP_SWIZZLE_128B) {
            lack("Blackwell's packed types and swizzles in tensor maps");
        }
        require(tensorRank >= 1 && tensorRank <= TensorMap::mostDimensions &&
                interleave <= CU_TENSOR_MAP_INTERLEAVE_32B && l2Promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
        TensorMap map{.lastDimension = static_cast<std::uint8_t>(tensorRank - 1),
                      .element = tensorElements.at(tensorDataType).element,
                      .interleave = static_cast<std::uint8_t>(interleave),
                      .swizzle = static_cast<std::uint8_t>(swizzle),
                      .fillsNan = static_cast<std::uint8_t>(oobFill)};
        setAddress(map, globalAddress);
        for (size_t i = 0; i < tensorRank; ++i) {
            require(given(globalDim + i) >= 1 && globalDim[i] <= cuuint64_t{1} << 32);
            require(given(boxDim + i) >= 1 && boxDim[i] <= 256);
            require(given(elementStrides + i) >= 1 && elementStrides[i] <= 8);
            map.extents.at(i) = static_cast<std::uint32_t>(std::min<cuuint64_t>(globalDim[i], UINT32_MAX));
            map.box.at(i) = boxDim[i];
            map.steps.at(i) = i == 0 && interleave == CU_TENSOR_MAP_INTERLEAVE_NONE ? 1 : elementStrides[i];
        }
        for (size_t i = 0; i < map.lastDimension; ++i) {
            map.strides.at(i) = given(globalStrides + i);
            require(globalStrides[i] % alignmentIn(map) == 0 && globalStrides[i] < cuuint64_t{1} << 40);
        }
        checkLayout(map, tensorElements.at(tensorDataType).bytes);
        std::memcpy(static_cast<void*>(tensorMap), &map, sizeof map);
    });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* tensorMap, void* globalAddress)
{
    return driverCall([&] {
        checkDestination(tensorMap);
        TensorMap map;
        std::memcpy(&map, static_cast<const void*>(tensorMap), sizeof map);
        setAddress(map, globalAddress);
        std::memcpy(static_cast<void*>(tensorMap), &map, sizeof map);
    });
}
