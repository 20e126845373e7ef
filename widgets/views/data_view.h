#pragma once

#include "core/jobs/data/datasets.h"
#include "core/store/findings.h"
#include "widgets/views/scene.h"
#include "widgets/views/table.h"

namespace kc::ui {

Answer dataAnswer(const Overview& overview, std::span<const AuditEntry> findings);

Table measurementsTable(std::vector<Measurement> rows, std::span<const AuditEntry> findings);
Table findingsTable(std::vector<AuditEntry> findings, const Overview& overview);
/// One line for each GPU, kernel and rule.
Table exclusionsTable(std::span<const AuditEntry> findings, const Overview& overview);

// The rows of these are those of the overview's lists.
Table importsTable(const Overview& overview);
Table kernelsTable(const Overview& overview);
Table gpusTable(const Overview& overview);

/// Who made a data set, and under which licence.
std::string creditLine(const DataSet& set);

inline const std::string importFirst = "Nothing here yet. Drop files on the window, or use File ▸ Import.";

} // namespace kc::ui
