#pragma once

#include "core/domain/gpu.h"
#include "core/domain/trace.h"
#include "core/present/table.h"

namespace kc {

Table gpusTable(std::span<const Gpu> gpus);
/// "NVIDIA L4\nAda, 58 SMs, 300 GB/s, 30.3 FP32 TFLOP/s".
std::string describe(const Gpu& gpu);

Table suiteTable(std::span<const TracedKernel> kernels);

} // namespace kc
