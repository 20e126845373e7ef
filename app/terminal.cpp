#include "app/terminal.h"

#include "app/console.h"

#include <algorithm>
#include <utility>

namespace kc {
namespace {

using Cells = std::vector<std::string>;

/// A longer cell sticks out, rather than widening every row.
constexpr std::size_t widestColumn = 72;

std::size_t widthOf(const std::string& utf8)
{
    return static_cast<std::size_t>(std::ranges::count_if(utf8, [](unsigned char c) { return (c & 0xC0U) != 0x80U; }));
}

Cells headingsOf(const Table& table)
{
    Cells cells;
    for (const TableColumn& column : table.columns) {
        cells.push_back(printable(column.heading));
    }
    return cells;
}

Cells cellsOf(const Table& table, std::size_t row)
{
    Cells cells;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        cells.push_back(printable(table.text(row, column)));
    }
    return cells;
}

void widen(std::vector<std::size_t>& widths, const Cells& cells)
{
    for (std::size_t i = 0; i < cells.size(); ++i) {
        widths[i] = std::max(widths[i], std::min(widthOf(cells[i]), widestColumn));
    }
}

void printCells(const Table& table, const Cells& cells, std::span<const std::size_t> widths)
{
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::string padding(widths[i] - std::min(widths[i], widthOf(cells[i])), ' ');
        line.append(table.columns[i].unit == Unit::Text ? cells[i] + padding : padding + cells[i]).append("  ");
    }
    printLine(line.erase(line.find_last_not_of(' ') + 1));
}

/// Adds a column of "[1][2]" for the first rows' warnings, and gives their texts in that order.
std::vector<std::string> addFootnotes(Table& table, std::size_t rows)
{
    std::vector<std::string> notes;
    std::vector<std::string> marks(table.rows);
    for (std::size_t row = 0; row < rows; ++row) {
        for (const std::string& warning : table.warnings(row)) {
            const auto index = std::ranges::find(notes, warning) - notes.begin();
            if (index == std::ssize(notes)) {
                notes.push_back(warning);
            }
            marks[row] += "[" + std::to_string(index + 1) + "]";
        }
    }
    table.columns.push_back({"Notes", Unit::Text, [marks = std::move(marks)](std::size_t row) { return marks[row]; }});
    return notes;
}

void printRows(Table table, std::size_t rows)
{
    const std::vector<std::string> notes = table.warnings ? addFootnotes(table, rows) : std::vector<std::string>();
    table = table.narrowedTo(Room::Terminal);
    std::vector<Cells> lines{headingsOf(table)};
    for (std::size_t row = 0; row < rows; ++row) {
        lines.push_back(cellsOf(table, row));
    }
    std::vector<std::size_t> widths(table.columns.size());
    for (const Cells& cells : lines) {
        widen(widths, cells);
    }
    for (const Cells& cells : lines) {
        printCells(table, cells, widths);
    }
    for (std::size_t i = 0; i < notes.size(); ++i) {
        printLine((i == 0 ? "\n[" : "[") + std::to_string(i + 1) + "] " + printable(notes[i]));
    }
}

struct BlockPrinter {
    bool first = true;

    void start(const std::string& line) { printLine((std::exchange(first, false) ? "" : "\n") + printable(line)); }

    void operator()(const std::string& paragraph)
    {
        if (!paragraph.empty()) {
            start(paragraph);
        }
    }

    void operator()(const Summary& summary)
    {
        start(labelled(summary.headline, summary.simulated) + ".");
        if (!summary.detail.empty()) {
            printLine(printable(summary.detail));
        }
    }

    void operator()(const Table& table) { (*this)(Excerpt{table, table.rows}); }

    void operator()(const Excerpt& excerpt)
    {
        const auto& [table, most] = excerpt;
        if (table.rows > 0) {
            start(labelled(table.title, table.simulated) +
                  (most < table.rows ? ": " + table.describeFirst(most) + "; --json lists all" : ""));
            printRows(table, std::min(most, table.rows));
        }
    }
};

} // namespace

void print(std::span<const Block> blocks)
{
    BlockPrinter printer;
    for (const Block& block : blocks) {
        std::visit(printer, block);
    }
}

void printList(const Table& table, std::string_view whenEmpty)
{
    if (table.rows > 0) {
        printRows(table, table.rows);
    } else {
        printLine(whenEmpty);
    }
}

void RowPrinter::print(const Table& more)
{
    constexpr std::size_t usualText = 28;
    constexpr std::size_t usualNumber = 9;
    Table table = more;
    std::erase_if(table.columns, [](const TableColumn& column) { return column.needs > Room::Terminal; });
    if (table.rows > 0 && m_widths.empty()) {
        for (const TableColumn& column : table.columns) {
            m_widths.push_back(column.unit == Unit::Text ? usualText : usualNumber);
        }
        widen(m_widths, headingsOf(table));
        widen(m_widths, cellsOf(table, 0));
        printCells(table, headingsOf(table), m_widths);
    }
    for (std::size_t row = 0; row < table.rows; ++row) {
        const Cells cells = cellsOf(table, row);
        widen(m_widths, cells);
        printCells(table, cells, m_widths);
    }
}

} // namespace kc
