#pragma once

#include "core/present/table.h"

#include <variant>

namespace kc {

// Draws what core/present describes as text on standard output.

/// The first rows of a long table.
struct Excerpt {
    Table table;
    std::size_t rows = 0;
};

using Block = std::variant<std::string, Summary, Table, Excerpt>;

/// One below another, each table under its title. Those that are empty are left out.
void print(std::span<const Block> blocks);
inline void print(std::initializer_list<Block> blocks)
{
    print(std::span(blocks));
}

/// A table alone, without its title; in place of an empty one, how to fill it.
void printList(const Table& table, std::string_view whenEmpty = {});

/// Prints the rows of one table as they arrive, when the widest cell is not yet known.
class RowPrinter {
public:
    /// Each call gives further rows under the same columns.
    void print(const Table& more);

private:
    std::vector<std::size_t> m_widths;
};

} // namespace kc
