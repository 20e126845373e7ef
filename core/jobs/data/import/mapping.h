#pragma once

#include "core/formats/format.h"
#include "core/formats/table/preview.h"

namespace kc {

/// A table whose columns the user has to name.
struct UnmappedTable {
    std::filesystem::path file;
    TablePreview preview;
    std::vector<std::string> meanings; ///< that a column can be given
};

/// The first of the files that makes an import throw an UnknownColumnsError.
std::optional<UnmappedTable> findUnmappedTable(std::span<const std::filesystem::path> files,
                                               const ReadOptions& options);

/// `chosen` has a meaning for each heading, or an empty one to ignore it. Throws an Error unless they make a table of
/// times.
std::vector<ColumnMapping> mappingsFor(const TablePreview& preview, std::span<const std::string> chosen);

} // namespace kc
