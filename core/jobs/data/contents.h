#pragma once

#include "core/store/findings.h"
#include "core/store/measurements.h"
#include "core/store/models.h"

namespace kc {

// What a workspace holds, one list at a time.

/// In the order imported.
std::vector<Measurement> readMeasurements(Workspace& workspace, const MeasurementFilter& filter = {},
                                          const Progress& progress = {});
/// Those with measurements, and then the kept ones.
std::vector<KernelSummary> readKernels(Workspace& workspace);
std::vector<Import> readImports(Workspace& workspace);

struct StoredModels {
    std::vector<ModelInfo> models;
    std::int64_t revision = 0; ///< of the sound rows now

    bool isStale(const ModelInfo& model) const { return model.dataRevision != revision; }
};

StoredModels readModels(Workspace& workspace);

struct AuditReport {
    std::vector<AuditEntry> findings;
    std::size_t measurements = 0;
    std::size_t excluded = 0; ///< by the audit or by the user
};

AuditReport readAudit(Workspace& workspace, const Progress& progress = {});

} // namespace kc
