#pragma once

#include "core/formats/io/input.h"
#include "core/formats/sink.h"

namespace kc {

/// Joins gpuFLOPBench's table of times to its table of Nsight Compute counters. It gives the CUDA kernels that have
/// exactly one row of counters on a GPU.
void readHecbench(Input& times, Input& counters, Sink& sink);

} // namespace kc
