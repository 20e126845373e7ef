#include "app/commands/commands.h"
#include "core/base/text.h"
#include "core/domain/gpu_names.h"
#include "core/domain/kernel_names.h"
#include "core/jobs/data/measurements.h"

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

Json findingJson(const AuditEntry& entry)
{
    const auto text = [](const std::string& value) { return value.empty() ? Json() : Json(value); };
    return {{"id", entry.measurement ? Json(*entry.measurement) : Json()},
            {"gpu", entry.gpu},
            {"program", text(entry.kernel.program)},
            {"kernel", text(entry.kernel.name)},
            {"params", text(entry.params)},
            {"rule", entry.rule},
            {"severity", nameOf(entry.severity)},
            {"excluded", entry.excluded && entry.severity == Severity::Exclude},
            {"reason", entry.reason}};
}

std::string effectOf(const AuditEntry& entry)
{
    if (entry.severity == Severity::Exclude) {
        return entry.excluded ? "excluded" : "overruled";
    }
    return std::string(nameOf(entry.severity));
}

void printFindings(Workspace& workspace, const std::vector<AuditEntry>& entries)
{
    TextTable table({">id", "GPU", "kernel", "params", "rule", "effect", "reason"});
    for (const AuditEntry& entry : entries) {
        table.add({entry.measurement ? std::to_string(*entry.measurement) : "", shortGpuName(entry.gpu),
                   shortKernelName(entry.kernel.name), entry.params, entry.rule, effectOf(entry), entry.reason});
    }
    if (!entries.empty()) {
        table.print();
        printLine();
    }
    const std::size_t all = countMeasurements(workspace);
    printLine(fmt::format("{}; {} of {} excluded.", counted(entries.size(), "finding"),
                          all - countMeasurements(workspace, {.soundOnly = true}), counted(all, "measurement")));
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
        Transaction transaction(workspace, invocation.progress);
        overrule(workspace, reset, Verdict::Reset);
        overrule(workspace, include, Verdict::Include);
        overrule(workspace, exclude, Verdict::Exclude);
        transaction.commit();
    }

    const std::vector<AuditEntry> entries = loadFindings(workspace, invocation.progress);
    if (invocation.json) {
        Json array = Json::array();
        std::ranges::transform(entries, std::back_inserter(array), findingJson);
        printJson(array);
    } else {
        printFindings(workspace, entries);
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
