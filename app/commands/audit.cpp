
#include "core/present/data/audit.h"

#include "app/commands/commands.h"
#include "core/base/text.h"
#include "core/jobs/data/measurements.h"
#include "core/present/json/workspace.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>

namespace kc {
namespace {

struct AuditValues {
    std::vector<std::string> include;
    std::vector<std::string> exclude;
    std::vector<std::string> reset;
};

std::vector<MeasurementId> measurementIds(const std::vector<std::string>& words)
{
    std::vector<MeasurementId> ids;
    for (const std::string& word : words) {
        for (const std::string_view id : split(word, ",")) {
            const auto [stop, error] = std::from_chars(id.begin(), id.end(), ids.emplace_back());
            if (error != std::errc() || stop != id.end()) {
                throw UsageError(fmt::format(R"("{}" is not a measurement's id. `audit` shows the ids.)", id));
            }
        }
    }
    return ids;
}

void showAudit(const AuditValues& values, const Invocation& invocation)
{
    const std::vector<MeasurementId> include = measurementIds(values.include);
    const std::vector<MeasurementId> exclude = measurementIds(values.exclude);
    const std::vector<MeasurementId> reset = measurementIds(values.reset);
    if (const auto both = std::ranges::find_first_of(include, exclude); both != include.end()) {
        throw UsageError(fmt::format("Measurement {} cannot be both included and excluded.", *both));
    }
    Workspace workspace = invocation.openWorkspace();
    if (!include.empty() || !exclude.empty() || !reset.empty()) {
        overrule(workspace,
                 std::array{std::pair(reset, Verdict::Reset), std::pair(include, Verdict::Include),
                            std::pair(exclude, Verdict::Exclude)},
                 invocation.progress);
    }

    const AuditReport audit = readAudit(workspace, invocation.progress);
    if (invocation.json) {
        Json findings = Json::array();
        for (const AuditEntry& finding : audit.findings) {
            findings.push_back(toJson(finding));
        }
        printJson(findings);
    } else {
        print({findingsTable(audit.findings), describe(audit)});
    }
}

} // namespace

void addAuditCommand(Options& program)
{
    Options command = program.command("audit", "Show suspect measurements, and overrule the audit row by row");
    command.example("audit");
    command.example("audit --exclude 4");
    auto& values = command.values<AuditValues>();
    command.texts("--include", values.include, "ID[,ID]", "Use these measurements, whatever the audit finds");
    command.texts("--exclude", values.exclude, "ID[,ID]", "Leave these measurements out");
    command.texts("--reset", values.reset, "ID[,ID]", "Let the audit decide on these again");
    command.run([&values](Invocation& invocation) { showAudit(values, invocation); });
}

} // namespace kc
