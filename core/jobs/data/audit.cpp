#include "core/jobs/data/audit.h"

#include "core/analysis/audit/audit.h"
#include "core/jobs/data/gpus.h"
#include "core/store/findings.h"
#include "core/store/gpus.h"
#include "core/store/measurements.h"

namespace kc {

void reaudit(Workspace& workspace, const Progress& progress)
{
    constexpr double readingShare = 0.9;
    Transaction transaction(workspace, progress);
    const Catalogue catalogue = catalogueOf(workspace);
    Auditor auditor(catalogue);
    for (const Calibration& calibration : loadCalibrations(workspace)) {
        auditor.add(calibration);
    }
    forEachMeasurement(
        workspace, {}, [&auditor](const Measurement& row) { auditor.add(row); }, progress.between(0, readingShare));
    replaceFindings(workspace, auditor.finish(), progress.between(readingShare, 1));
    transaction.commit();
}

} // namespace kc
