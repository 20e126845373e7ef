#include "core/jobs/predict/training_rows.h"

#include "core/base/error.h"

#include <algorithm>

namespace kc {

std::vector<Measurement> trainingRows(Workspace& workspace, MeasurementFilter filter, const Progress& progress)
{
    filter.soundOnly = true;
    std::vector<Measurement> rows = loadMeasurements(workspace, filter, progress);
    if (rows.empty()) {
        throw Error("There are no sound measurements to learn from. Import some, or add a public data set.");
    }
    const auto isSimulated = [](const Measurement& row) { return row.origin == Origin::Simulated; };
    if (std::ranges::all_of(rows, isSimulated)) {
        progress.warn("Every row is simulated, so the result says nothing of real GPUs.");
    } else if (std::erase_if(rows, isSimulated) > 0) {
        progress.warn("The simulated rows are left out, since there are measured ones.");
    }
    return rows;
}

} // namespace kc
