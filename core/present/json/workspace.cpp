#include "core/present/json/workspace.h"

#include "core/jobs/data/gpus.h"
#include "core/present/json/measurement.h"

namespace kc {

Json toJson(const Gpu& gpu)
{
    Json json = Json::parse(datasheetOf(gpu));
    const Calibration calibration = gpu.calibration.value_or(Calibration());
    json["sustained_bandwidth_gbps"] = orNull(calibration.bandwidth);
    json["sustained_fp32_gflops"] = orNull(calibration.fp32);
    return json;
}

Json toJson(const KernelSummary& summary)
{
    return {{"program", textOrNull(summary.kernel.program)},
            {"kernel", summary.kernel.name},
            {"measurements", summary.measurements},
            {"configurations", summary.configurations},
            {"gpus", summary.gpus},
            {"simulated", summary.simulated}};
}

Json toJson(const TracedKernel& kernel)
{
    Json sizes = Json::array();
    for (const TracedSize& size : kernel.sizes) {
        sizes.push_back({{"params", size.params}, {"work", toJson(workOf(size.launches))}});
    }
    return {{"kernel", kernel.id.name}, {"family", kernel.family}, {"summary", kernel.summary}, {"sizes", sizes}};
}

Json toJson(const Import& import)
{
    return {{"id", import.id},
            {"file", import.file},
            {"format", import.format},
            {"sha256", import.sha256},
            {"data_set", textOrNull(import.dataSet)},
            {"imported_at", import.importedAt},
            {"measurements", import.measurements}};
}

Json toJson(const ImportSummary& summary)
{
    return {{"imported", summary.imported}, {"duplicates", summary.duplicates}, {"flagged", summary.flagged}};
}

Json toJson(const DataSet& set)
{
    return {{"name", set.name},     {"description", set.description},
            {"credit", set.credit}, {"licence", set.licence},
            {"url", set.url},       {"bytes", set.bytes},
            {"added", set.added}};
}

Json toJson(const AuditEntry& entry)
{
    return {{"id", orNull(entry.measurement)},
            {"gpu", entry.gpu},
            {"program", textOrNull(entry.kernel.program)},
            {"kernel", textOrNull(entry.kernel.name)},
            {"params", textOrNull(entry.params)},
            {"rule", entry.rule},
            {"severity", nameOf(entry.severity)},
            {"excluded", entry.excluded && entry.severity == Severity::Exclude},
            {"reason", entry.reason}};
}

} // namespace kc
