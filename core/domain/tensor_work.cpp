#include "core/domain/tensor_work.h"

#include "core/base/text.h"

#include <algorithm>

namespace kc {

bool tensorWorkUncounted(const Case& run)
{
    // Scaling a product's output costs about one FLOP for each byte moved; the product itself costs tens at the least.
    constexpr double epilogueIntensity = 1;
    const std::optional<double> flops = run.work.flops();
    if (run.work.flopsTensor || !flops || *flops > epilogueIntensity * run.work.traffic().value_or(0)) {
        return false;
    }
    constexpr auto productWords =
        std::to_array<std::string_view>({"gemm", "matmul", "wmma", "hmma", "xmma", "_mma", "tensorop", "cutlass",
                                         "nvjet", "fprop", "dgrad", "wgrad", "fmha", "flash", "sdpa"});
    const std::string name = lower(run.kernel.name);
    return std::ranges::any_of(productWords, [&](std::string_view word) { return name.find(word) != name.npos; });
}

} // namespace kc
