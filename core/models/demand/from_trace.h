#pragma once

#include "core/domain/demand.h"
#include "core/domain/gpu.h"
#include "core/domain/trace.h"

namespace kc {

/// One traced launch on one GPU, or several taken as one.
struct TracedLaunch {
    Launch launch{}; ///< with that GPU's registers
    /// The work as it occupies that GPU's units: an idle lane takes an issue slot, and an addition the time of a fused
    /// multiply-add.
    Work occupied{};
};

/// One size of a traced kernel on one GPU.
struct TracedCase {
    std::string params{};
    TracedLaunch whole{};
    std::vector<TracedLaunch> stages{}; ///< each launch, where there are several: none overlaps the next
    Work counted{};                     ///< with the traffic estimated for that GPU's caches
    std::vector<std::string> assumptions{};
    std::string obstacle{}; ///< why nothing can be asked
};

TracedCase caseOfSize(const TracedSize& size, const Gpu& gpu);

Demand demandOf(const TracedLaunch& traced, const Gpu& gpu, const Conditions& conditions);

} // namespace kc
