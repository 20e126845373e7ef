#include "core/models/study/forest_features.h"

#include "core/hardware/roofline.h"
#include "core/models/study/analytical.h"

namespace kc {
namespace {

void addSpecifications(Features& features, std::string_view side, const Gpu& gpu)
{
    features.add(side, "peak_fp32", gpu.fp32Peak);
    features.add(side, "sustained_fp32", sustainedCompute(gpu));
    features.add(side, "peak_fp64", gpu.fp64Peak);
    features.add(side, "peak_bandwidth", gpu.bandwidth);
    features.add(side, "sustained_bandwidth", sustainedBandwidth(gpu));
    features.add(side, "sms", gpu.sms);
    features.add(side, "clock", gpu.boostClock);
    features.add(side, "l2_size", gpu.l2Size);
    features.add(side, "threads_per_sm", gpu.architecture.maxThreadsPerSm);
    features.add(side, "blocks_per_sm", gpu.architecture.maxBlocksPerSm);
    features.add(side, "smem_per_sm", gpu.architecture.smemPerSm);
    features.add(side, "capability", gpu.architecture.capability);
}

} // namespace

void addForestRow(Features& features, const NearbyRun& source, const Gpu& target)
{
    const double flops = source.work.flops().value_or(0);
    const Bytes bytes = source.work.traffic().value_or(0);
    features.add("kernel", "flops", flops);
    features.add("kernel", "flops_fp64", source.work.flopsFp64.value_or(0));
    features.add("kernel", "bytes", bytes);
    features.add("kernel", "intensity", bytes > 0 ? flops / bytes : 0);
    features.add("kernel", "working_set", source.work.workingSet.value_or(0));
    features.add("kernel", "registers", source.launch.registers.value_or(0));
    features.add("kernel", "smem", source.launch.smemBytes.value_or(0));
    features.add("kernel", "block", source.launch.block ? source.launch.block->volume() : 0);
    features.add("kernel", "grid", source.launch.grid ? source.launch.grid->volume() : 0);
    features.add("kernel", "size_ratio", source.scale);
    features.add("source", "time", source.run->time);
    addSpecifications(features, "source", *source.run->gpu);
    addSpecifications(features, "target", target);
    features.endRow();
}

} // namespace kc
