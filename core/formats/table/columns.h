#pragma once

#include "core/domain/columns.h"
#include "core/formats/io/header.h"
#include "core/formats/read_options.h"

namespace kc {

/// What a heading of the measurement table stands for: one of our columns, or a stall.
struct Meaning {
    const Column* column = nullptr;
    std::string stall{};
    /// A value times ten to this power is in the column's own unit.
    int exponent = 0;

    std::string name() const;
};

/// Takes a `columnKey`: a column's own name, or that name with another unit, such as time_ms.
std::optional<Meaning> meaningOf(std::string_view key);
/// Every name that `meaningOf` takes, but for the stalls.
std::vector<std::string> mappableColumns();

/// Whether a heading is one that people give to a problem's size, such as n or batch_size.
bool namesASize(std::string_view key);

/// The meaning of each heading, by its name or as mapped. Throws a UsageError for a mapping to no column of ours.
std::vector<std::optional<Meaning>> meaningsOf(const Header& header, std::span<const ColumnMapping> mappings = {});
bool holds(std::span<const std::optional<Meaning>> meanings, std::string_view column);

/// Says which needed columns a table with these headings lacks, and how to map them.
std::string missingColumns(std::span<const std::string> headings);

} // namespace kc
