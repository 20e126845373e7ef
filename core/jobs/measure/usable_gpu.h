#pragma once

#include "core/jobs/measure/runner_link.h"
#include "core/store/workspace.h"

namespace kc {

/// A GPU that advice can be tried on.
struct UsableGpu {
    std::string name; ///< in the catalogue
    int ordinal = 0;
};

/// The first GPU behind `launchers` that is the catalogue's `wanted`; with no name, the first that the catalogue has.
/// Throws an AbsentError that says what there is instead.
UsableGpu findUsableGpu(Workspace& workspace, const Launchers& launchers, const std::string& wanted,
                        const Progress& progress = {});

} // namespace kc
