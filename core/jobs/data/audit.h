#pragma once

#include "core/base/progress.h"
#include "core/store/workspace.h"

namespace kc {

/// Audits every measurement afresh and stores the findings. Whatever changes rows or GPUs calls it before committing.
void reaudit(Workspace& workspace, const Progress& progress = {});

} // namespace kc
