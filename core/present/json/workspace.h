#pragma once

#include "core/domain/gpu.h"
#include "core/domain/trace.h"
#include "core/jobs/data/contents.h"
#include "core/jobs/data/datasets.h"
#include "core/present/json/json.h"

namespace kc {

Json toJson(const Gpu& gpu);
Json toJson(const KernelSummary& summary);
Json toJson(const TracedKernel& kernel);
Json toJson(const Import& import);
Json toJson(const ImportSummary& summary);
Json toJson(const DataSet& set);
Json toJson(const AuditEntry& entry);

} // namespace kc
