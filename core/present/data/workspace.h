#pragma once

#include "core/jobs/data/contents.h"
#include "core/jobs/data/overview.h"
#include "core/present/table.h"

namespace kc {

/// What the Start page says.
Summary welcomeAnswer(const Overview& overview);
Summary dataAnswer(const Overview& overview, std::span<const AuditEntry> findings);

Table measurementsTable(std::vector<Measurement> rows, std::span<const AuditEntry> findings = {});
Table kernelsTable(std::vector<KernelSummary> kernels);
/// "36 measurements on 3 GPUs".
std::string describe(const KernelSummary& kernel);

} // namespace kc
