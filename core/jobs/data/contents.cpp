#include "core/jobs/data/contents.h"

#include "core/jobs/data/suite.h"

namespace kc {

std::vector<Measurement> readMeasurements(Workspace& workspace, const MeasurementFilter& filter,
                                          const Progress& progress)
{
    return loadMeasurements(workspace, filter, progress);
}

std::vector<KernelSummary> readKernels(Workspace& workspace)
{
    return withTraced(listKernels(workspace), keptKernels(workspace));
}

std::vector<Import> readImports(Workspace& workspace)
{
    return listImports(workspace);
}

StoredModels readModels(Workspace& workspace)
{
    const Snapshot moment(workspace);
    return {listModels(workspace), dataRevision(workspace)};
}

AuditReport readAudit(Workspace& workspace, const Progress& progress)
{
    const Snapshot moment(workspace);
    const std::size_t all = countMeasurements(workspace);
    return {loadFindings(workspace, progress), all, all - countMeasurements(workspace, {.soundOnly = true})};
}

} // namespace kc
