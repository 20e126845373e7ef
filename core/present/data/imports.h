#pragma once

#include "core/jobs/data/datasets.h"
#include "core/present/table.h"

namespace kc {

Table importsTable(std::vector<Import> imports);
/// "runs.csv, with 12 measurements".
std::string describe(const Import& import);

/// The files of one import.
Table importedFilesTable(const ImportSummary& summary);
/// `whereFlagged` ends the sentence on flagged rows: "see the Data page".
std::string describeImport(const ImportSummary& summary, std::string_view whereFlagged);

/// Who made a data set, and under which licence.
std::string creditLine(const DataSet& set);

/// "1.2 MiB".
std::string downloadSize(const DataSet& set);

inline const std::string importFirst = "Nothing here yet. Drop files on the window, or use File ▸ Import.";

} // namespace kc
