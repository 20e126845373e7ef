#include "widgets/views/data_view.h"

#include "core/base/text.h"
#include "core/domain/gpu_names.h"
#include "widgets/views/predict_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace kc::ui {
namespace {

const char* useOf(bool excluded, const std::optional<bool>& byUser)
{
    if (byUser) {
        return excluded ? "excluded by you" : "included by you";
    }
    return excluded ? "excluded" : "used";
}

Value shapeOf(const std::optional<Dim3>& shape)
{
    return shape ? formatDim3(*shape) : Value();
}

bool holdsSimulated(const Overview& overview)
{
    return std::ranges::any_of(overview.kernels, &KernelSummary::simulated);
}

} // namespace

Answer dataAnswer(const Overview& overview, std::span<const AuditEntry> findings)
{
    if (overview.measurements() == 0) {
        return {"This workspace has no measurements yet",
                fmt::format("The catalogue holds {}.", countOfThings(overview.catalogue.gpus().size(), "GPU"))};
    }
    std::set<MeasurementId> flagged;
    std::set<MeasurementId> excluded;
    for (const AuditEntry& finding : findings) {
        if (finding.measurement) {
            (finding.excluded ? excluded : flagged).insert(*finding.measurement);
        }
    }
    const auto kernels =
        std::ranges::count_if(overview.kernels, [](const KernelSummary& one) { return one.measurements > 0; });
    return {
        fmt::format("{} of {}",
                    countOfThings(overview.measurements(), holdsSimulated(overview) ? "row" : "measurement"),
                    countOfThings(static_cast<std::size_t>(kernels), "kernel")),
        flagged.empty() && excluded.empty()
            ? "The audit has nothing against any of them."
            : fmt::format("The audit remarks on {}, of which {} left out of training and evidence. Nothing is deleted.",
                          countOfThings(flagged.size() + excluded.size(), "row"),
                          display(excluded.size(), Unit::Count) + (excluded.size() == 1 ? " is" : " are")),
        holdsSimulated(overview)};
}

Table measurementsTable(std::vector<Measurement> rows, std::span<const AuditEntry> findings)
{
    const auto reasons = std::make_shared<std::map<MeasurementId, std::string>>();
    for (const AuditEntry& finding : findings) {
        if (finding.measurement) {
            std::string& reason = (*reasons)[*finding.measurement];
            reason.append(reason.empty() ? "" : " ").append(finding.reason);
        }
    }
    TableOf<Measurement> table("Measurements", std::move(rows));
    table.whenEmpty = importFirst;
    table.add("GPU", Unit::Text, [](const Measurement& row) { return shortGpuName(row.gpu); });
    table.add("Kernel", Unit::Text, [](const Measurement& row) { return row.kernel.path(); });
    table.add("Parameters", Unit::Text, &Measurement::params);
    table.add("Time", Unit::Time, &Measurement::time);
    table.add("Origin", Unit::Text, [](const Measurement& row) { return nameOf(row.origin); });
    table.add("Use", Unit::Text, [](const Measurement& row) { return useOf(row.excluded(), row.excludedByUser); });
    table.add("Conditions", Unit::Text, [](const Measurement& row) { return kc::describe(row.conditions); });
    table.add("Deviation", Unit::Time, &Measurement::deviation);
    table.add("Grid", Unit::Text, [](const Measurement& row) { return shapeOf(row.launch.grid); });
    table.add("Block", Unit::Text, [](const Measurement& row) { return shapeOf(row.launch.block); });
    table.add("FLOPs", Unit::Number, [](const Measurement& row) { return row.work.flops(); });
    table.add("Traffic", Unit::Bytes, [](const Measurement& row) { return row.work.traffic(); });
    table.add("Audit", Unit::Text, [reasons](const Measurement& row) {
        const auto found = reasons->find(row.id);
        return found == reasons->end() ? Value() : found->second;
    });
    table.target = table.byRow(targetOf);
    table.dimmed = table.byRow(&Measurement::excluded);
    table.measurement = table.byRow(&Measurement::id);
    return table;
}

Table findingsTable(std::vector<AuditEntry> findings, const Overview& overview)
{
    TableOf<AuditEntry> table("Findings", std::move(findings));
    table.whenEmpty = "The audit has found nothing to remark on.";
    table.simulated = holdsSimulated(overview);
    table.add("GPU", Unit::Text, [](const AuditEntry& row) { return shortGpuName(row.gpu); });
    table.add("Kernel", Unit::Text, [](const AuditEntry& row) { return row.kernel.path(); });
    table.add("Parameters", Unit::Text, &AuditEntry::params);
    table.add("Use", Unit::Text,
              [](const AuditEntry& row) { return row.measurement ? useOf(row.excluded, row.excludedByUser) : ""; });
    table.add("Rule", Unit::Text, &AuditEntry::rule);
    table.add("Reason", Unit::Text, &AuditEntry::reason);
    table.target = table.byRow([](const AuditEntry& row) {
        return row.measurement ? Target{row.gpu, row.kernel, row.params} : Target{row.gpu};
    });
    table.measurement = table.byRow(&AuditEntry::measurement);
    return table;
}

Table exclusionsTable(std::span<const AuditEntry> findings, const Overview& overview)
{
    using Group = std::pair<AuditEntry, std::size_t>;
    std::map<std::tuple<std::string, KernelId, std::string>, std::size_t> places;
    std::vector<Group> groups;
    for (const AuditEntry& finding : findings) {
        const auto [place, isNew] = places.try_emplace({finding.gpu, finding.kernel, finding.rule}, groups.size());
        if (isNew) {
            groups.emplace_back(finding, 0);
        }
        ++groups[place->second].second;
    }
    TableOf<Group> table("Excluded by the audit", std::move(groups));
    table.simulated = holdsSimulated(overview);
    table.add("GPU", Unit::Text, [](const Group& row) { return shortGpuName(row.first.gpu); });
    table.add("Kernel", Unit::Text, [](const Group& row) { return kernelLabel(row.first.kernel); });
    table.add("Rows", Unit::Count, &Group::second);
    table.add("Reason for the first", Unit::Text, [](const Group& row) { return row.first.reason; });
    return table;
}

std::string creditLine(const DataSet& set)
{
    return fmt::format("Credit: {}. Licence: {}.", set.credit, set.licence);
}

Table importsTable(const Overview& overview)
{
    TableOf<Import> table("Imports", overview.imports);
    table.whenEmpty = importFirst;
    table.add("File", Unit::Text,
              [](const Import& row) { return std::filesystem::path(row.file).filename().string(); });
    table.add("Format", Unit::Text, &Import::format);
    table.add("Data set", Unit::Text, &Import::dataSet);
    table.add("Rows", Unit::Count, &Import::measurements);
    table.add("Imported", Unit::Text, [](const Import& row) { return displayDate(row.importedAt); });
    return table;
}

Table kernelsTable(const Overview& overview)
{
    TableOf<KernelSummary> table("Kernels", overview.kernels);
    table.whenEmpty = importFirst;
    table.add("Program", Unit::Text, [](const KernelSummary& row) { return row.kernel.program; });
    table.add("Kernel", Unit::Text, [](const KernelSummary& row) { return row.kernel.name; });
    table.add("Rows", Unit::Count, &KernelSummary::measurements);
    table.add("Configurations", Unit::Count, &KernelSummary::configurations);
    table.add("GPUs", Unit::Count, &KernelSummary::gpus);
    table.add("Origin", Unit::Text, [](const KernelSummary& row) {
        return row.measurements == 0 ? "counted from its PTX"
                                     : nameOf(row.simulated ? Origin::Simulated : Origin::Measured);
    });
    table.target = table.byRow([](const KernelSummary& row) { return Target{.kernel = row.kernel}; });
    return table;
}

Table gpusTable(const Overview& overview)
{
    const std::span<const Gpu> gpus = overview.catalogue.gpus();
    TableOf<Gpu> table("GPU catalogue (dense peaks at the boost clock)", std::vector(gpus.begin(), gpus.end()));
    table.add("GPU", Unit::Text, [](const Gpu& row) { return shortGpuName(row.name); });
    table.add("Architecture", Unit::Text, [](const Gpu& row) {
        return row.architecture.name + " " + formatCapability(row.architecture.capability);
    });
    table.add("SMs", Unit::Count, &Gpu::sms);
    table.add("Boost MHz", Unit::Count, &Gpu::boostClock);
    table.add("DRAM GB/s", Unit::Count, &Gpu::bandwidth);
    table.add("Memory", Unit::Bytes, &Gpu::memorySize);
    table.add("L2", Unit::Bytes, &Gpu::l2Size);
    table.add("FP32 GFLOP/s", Unit::Count, &Gpu::fp32Peak);
    table.add("FP64 GFLOP/s", Unit::Count, &Gpu::fp64Peak);
    table.add("Tensor GFLOP/s", Unit::Count, &Gpu::tensorPeak);
    table.add("Watts", Unit::Count, &Gpu::powerWatts);
    table.add("Sources", Unit::Text, [](const Gpu& row) { return join(row.sources, "; "); });
    table.target = table.byRow([](const Gpu& row) { return Target{row.name}; });
    return table;
}

} // namespace kc::ui
