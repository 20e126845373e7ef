#pragma once

#include "core/protocol/events.h"
#include "core/store/workspace.h"

namespace kc {

/// Every result, calibration and failure of our runner that the workspace holds, oldest first.
std::vector<runner::Event> loadRuns(Workspace& workspace);

} // namespace kc
