#include "core/jobs/measure/runs.h"

#include "core/store/runs.h"

#include <algorithm>

namespace kc {

std::vector<runner::Event> loadRuns(Workspace& workspace)
{
    std::vector<runner::Event> runs;
    std::ranges::transform(loadRunLines(workspace), std::back_inserter(runs), runner::parseEvent);
    return runs;
}

} // namespace kc
