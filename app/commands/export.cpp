#include "core/jobs/data/export.h"

#include "app/commands/commands.h"
#include "core/jobs/data/gpus.h"
#include "core/jobs/data/programs.h"
#include "core/present/messages.h"

#include <nlohmann/json.hpp>

namespace kc {
namespace {

struct ExportValues {
    std::string file;
    std::string program;
    std::vector<std::string> gpus;
    bool soundOnly = false;
};

MeasurementFilter exportedRows(Workspace& workspace, const ExportValues& values)
{
    MeasurementFilter filter{.soundOnly = values.soundOnly};
    const Catalogue catalogue = catalogueOf(workspace);
    for (const std::string& name : values.gpus) {
        filter.gpus.push_back(catalogue.resolve(name).name);
    }
    if (!values.program.empty()) {
        filter.kernels = kernelsOfProgram(workspace, values.program);
    }
    return filter;
}

void runExport(const ExportValues& values, const Invocation& invocation)
{
    if (invocation.json && values.file.empty()) {
        throw UsageError("With --json, give --out FILE for the table. `list measurements --json` prints rows as JSON.");
    }
    Workspace workspace = invocation.openWorkspace();
    const MeasurementFilter rows = exportedRows(workspace, values);
    if (values.file.empty()) {
        const TextWriter print = [](std::string_view line) { printLine(line.substr(0, line.size() - 1)); };
        exportTable(workspace, rows, print, invocation.progress);
        return;
    }
    const std::size_t count = exportTable(workspace, rows, std::filesystem::path(values.file), invocation.progress);
    if (invocation.json) {
        printJson({{"exported", count}, {"file", values.file}});
    } else {
        printLine(describeExport(count, values.file));
    }
}

} // namespace

void addExportCommand(Options& program)
{
    Options command = program.command("export", "Write measurements as a CSV table that `import` reads back");
    command.example("export --sound --out rows.csv");
    auto& values = command.values<ExportValues>();
    command.text("--out", values.file, "FILE", "Where to write it (default: standard output)");
    command.text("--program", values.program, "NAME", "Only this program");
    command.texts("--gpu", values.gpus, "NAME", "Only these GPUs");
    command.flag("--sound", values.soundOnly, "Leave out excluded rows");
    command.run([&values](Invocation& invocation) { runExport(values, invocation); });
}

} // namespace kc
