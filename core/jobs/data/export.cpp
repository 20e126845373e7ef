#include "core/jobs/data/export.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/table/writer.h"
#include "core/hardware/catalogue.h"

#include <set>

namespace kc {

std::size_t exportTable(Workspace& workspace, const MeasurementFilter& rows, const TextWriter& write,
                        const Progress& progress)
{
    const Snapshot snapshot(workspace);
    std::set<std::string> reasons;
    std::set<std::string> gpus;
    const auto survey = [&](const Measurement& row) {
        gpus.insert(row.gpu);
        for (const Counters::Stall& stall : row.counters.stalls) {
            reasons.insert(stall.reason);
        }
    };
    forEachMeasurement(workspace, rows, survey, progress.part("Reading", 0, 2));

    std::erase_if(gpus, [](const std::string& name) { return Catalogue::builtIn().find(name) != nullptr; });
    if (!gpus.empty()) {
        progress.warn("To import this table elsewhere, first import the JSON of these GPUs, which are not built in: " +
                      join(std::vector(gpus.begin(), gpus.end()), "; ") + ". `list gpus --json` prints it.");
    }

    const std::vector<std::string> stalls(reasons.begin(), reasons.end());
    std::size_t written = 0;
    write(tableHeader(stalls));
    const auto writeRow = [&](const Measurement& row) {
        write(tableRow(row, stalls));
        ++written;
    };
    forEachMeasurement(workspace, rows, writeRow, progress.part("Writing", 1, 2));
    return written;
}

std::size_t exportTable(Workspace& workspace, const MeasurementFilter& rows, const std::filesystem::path& file,
                        const Progress& progress)
{
    if (std::error_code ignored; std::filesystem::equivalent(file, workspace.file(), ignored)) {
        throw UsageError(file.string() + ": it is the workspace itself. Export to another file.");
    }
    std::size_t written = 0;
    saveFile(file, [&](const TextWriter& write) { written = exportTable(workspace, rows, write, progress); });
    return written;
}

void exportText(const std::filesystem::path& file, std::string_view text)
{
    saveFile(file, [&](const TextWriter& write) { write(text); });
}

} // namespace kc
