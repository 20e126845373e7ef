#include "core/present/data/audit.h"

#include "core/present/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace kc {
namespace {

std::string effectOf(const AuditEntry& entry)
{
    if (entry.severity == Severity::Exclude) {
        return entry.excluded ? "excluded" : "overruled";
    }
    return std::string(nameOf(entry.severity));
}

Table exclusionsTable(std::span<const AuditEntry> findings)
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
    table.add("GPU", Unit::Text, [](const Group& row) { return shortGpuName(row.first.gpu); });
    table.add("Kernel", Unit::Text, [](const Group& row) { return kernelLabel(row.first.kernel); });
    table.add("Rows", Unit::Count, &Group::second);
    table.add("Reason for the first", Unit::Text, [](const Group& row) { return row.first.reason; });
    return table;
}

} // namespace

Table findingsTable(std::vector<AuditEntry> findings)
{
    TableOf<AuditEntry> table("Findings", std::move(findings));
    table.whenEmpty = "The audit has found nothing to remark on.";
    table.add("Id", Unit::Id, &AuditEntry::measurement);
    table.add("GPU", Unit::Text, [](const AuditEntry& row) { return shortGpuName(row.gpu); });
    table.add("Kernel", Unit::Text, [](const AuditEntry& row) { return shortPath(row.kernel); });
    table.add("Parameters", Unit::Text, &AuditEntry::params);
    table.addFor(Room::Window, "Use", Unit::Text, [](const AuditEntry& row) {
        return row.measurement ? describeUse(row.excluded, row.excludedByUser) : "";
    });
    table.add("Rule", Unit::Text, &AuditEntry::rule);
    table.add("Effect", Unit::Text, effectOf);
    table.add("Reason", Unit::Text, &AuditEntry::reason);
    table.target = table.byRow([](const AuditEntry& row) {
        return row.measurement ? Target{row.gpu, row.kernel, row.params} : Target{row.gpu};
    });
    table.measurement = table.byRow(&AuditEntry::measurement);
    return table;
}

std::string describe(const AuditReport& audit)
{
    return fmt::format("{}; {} of {} excluded.", countOfThings(audit.findings.size(), "finding"),
                       display(audit.excluded, Unit::Count), countOfThings(audit.measurements, "measurement"));
}

Exclusions exclusionsOf(AuditReport audit)
{
    // Keeps each row's gravest finding, which comes first.
    std::vector<AuditEntry>& findings = audit.findings;
    std::erase_if(findings, [](const AuditEntry& finding) { return !finding.excluded || finding.excludedByUser; });
    findings.erase(std::ranges::unique(findings, {}, &AuditEntry::measurement).begin(), findings.end());
    return {fmt::format("Left out of training and evidence: {} by the audit, and {} by the user.",
                        countOfThings(findings.size(), "row"),
                        countOfThings(audit.excluded - std::min(audit.excluded, findings.size()), "row")),
            exclusionsTable(findings)};
}

std::string_view describeUse(bool excluded, std::optional<bool> byUser)
{
    if (byUser) {
        return excluded ? "excluded by you" : "included by you";
    }
    return excluded ? "excluded" : "used";
}

} // namespace kc
