#pragma once

#include "core/store/measurements.h"
#include "core/system/save_file.h"

namespace kc {

/// Writes the rows as a measurement table, a line at a time in the order imported, and gives their number.
std::size_t exportTable(Workspace& workspace, const MeasurementFilter& rows, const TextWriter& write,
                        const Progress& progress = {});
/// The file is replaced only once the whole table is written.
std::size_t exportTable(Workspace& workspace, const MeasurementFilter& rows, const std::filesystem::path& file,
                        const Progress& progress = {});

/// The file is replaced only once the whole text is written.
void exportText(const std::filesystem::path& file, std::string_view text);

} // namespace kc
