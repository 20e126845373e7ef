#include "app/import_summary.h"

#include "app/console.h"
#include "core/base/text.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kc {

void printImportSummary(const ImportSummary& summary, bool json)
{
    if (json) {
        printJson({{"imported", summary.imported}, {"duplicates", summary.duplicates}, {"flagged", summary.flagged}});
        return;
    }
    TextTable table({"File", "Format", ">Measurements", "GPUs"});
    for (const ImportedFile& file : summary.files) {
        const std::string name = std::filesystem::path(file.record.file).filename().string();
        if (file.duplicate) {
            table.add({name, "already imported " + file.record.importedAt, "0"});
        } else {
            table.add({name, file.record.format, std::to_string(file.record.measurements), join(file.gpus)});
        }
    }
    table.print();
    if (summary.completed > 0) {
        printLine(fmt::format("Gave {} their registers.", counted(summary.completed, "measurement")));
    }
    printLine(fmt::format(
        "Imported {}.{}", counted(summary.imported, "measurement"),
        summary.flagged > 0 ? fmt::format(" The audit flags {}; `kernelcast audit` says why.", summary.flagged) : ""));
}

} // namespace kc
