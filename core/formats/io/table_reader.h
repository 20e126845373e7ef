#pragma once

#include "core/domain/launch.h"
#include "core/formats/io/cells.h"
#include "core/formats/io/header.h"
#include "core/formats/io/input.h"
#include "core/formats/io/numbers.h"

#include <span>

namespace kc {

/// A column's position; nothing if the table lacks it, and then every cell of it is unknown.
using ColumnIndex = std::optional<std::size_t>;

enum class Aggregate { None, Sum, Mean };
/// What a row with this label would hold, if it is no measurement: "Total:", "avg".
Aggregate aggregateNamed(std::string_view label);

/// Streams the rows of a delimited table. It passes over whatever precedes the header, empty rows and repeats of the
/// header. Every Error that it throws gives the file, line and column.
///
///     TableReader table(input, {"name", "latency"});
///     const ColumnIndex latency = table.column("latency");
///     while (table.next()) { ... table.positive(latency) ... }
class TableReader {
public:
    using HeaderTest = std::function<bool(const Header&)>;

    /// The header is the first line that passes `isHeader`; `wanted` describes it for the Error if none does.
    TableReader(Input& input, HeaderTest isHeader, std::string_view wanted);
    /// The header is the first line that has all these columns.
    TableReader(Input& input, std::initializer_list<std::string_view> columns);

    const Header& header() const { return m_header; }
    ColumnIndex column(std::string_view name) const { return m_header.find(name); }

    /// Numbers have a decimal point, unless one of these says otherwise.
    void setDecimalMark(DecimalMark mark) { m_mark = mark; }
    /// Looks ahead in these columns for a number that shows the mark. If none does, the mark is `fallback`; without
    /// that, a number such as 1,024 is refused as ambiguous. True if one does.
    bool learnDecimalMark(std::span<const ColumnIndex> columns, std::optional<DecimalMark> fallback);
    /// For a profiler's output, where a point is assumed unless the numbers show a mark or the user has `given` one.
    void learnToolsDecimalMark(std::span<const ColumnIndex> columns, std::optional<DecimalMark> given);
    /// Throws an Error if the point was only assumed, and `part` of that cell would be whole with a comma.
    void expectWhole(ColumnIndex column, std::string_view part) const;

    /// Moves to the next row; false at the end. A row with more or fewer cells than the header is an Error.
    bool next();
    /// Moves to the next row of any width, for a table that shares its file with other output.
    bool nextRagged();
    /// Warns and gives true if the row starts with a label such as Total, and lacks what any other has in `column`.
    bool leaveOutTotals(ColumnIndex column) const;
    bool atEnd() { return m_input.peek(1).empty(); }
    const Cells& cells() const { return m_cells; }
    /// The row as it is in the file.
    std::string_view row() const { return m_row; }
    /// If this row is a header, takes it for that of the rows below, and gives true.
    bool adoptHeader();

    std::string_view text(ColumnIndex column) const { return column ? m_cells[*column] : std::string_view(); }
    /// Whether the cell is a number with either mark. Here and below, it may repeat the unit of its heading.
    bool holdsFigure(ColumnIndex column) const { return isFigure(withoutUnit(column, text(column))); }
    /// These give nothing for an empty cell, n/a and the like, and throw an Error for anything else that does not fit.
    std::optional<double> number(ColumnIndex column) const;
    std::optional<double> count(ColumnIndex column) const; ///< 0 or more
    std::optional<Dim3> shape(ColumnIndex column) const;
    /// A number above 0, which must be there. `noun` is what it is, for the Error.
    double positive(ColumnIndex column, std::string_view noun = "a time above 0") const;
    /// `part` of that column's cell as a number, or nothing if it is none.
    std::optional<double> parse(ColumnIndex column, std::string_view part) const;

    /// Throws an Error: the cell "is not `expected`".
    [[noreturn]] void reject(ColumnIndex column, std::string_view expected) const;
    [[noreturn]] void fail(ColumnIndex column, std::string_view cause) const;

private:
    bool readRow(bool ragged);
    bool repeatsHeader() const;
    std::string_view withoutUnit(ColumnIndex column, std::string_view cell) const;

    Input& m_input;
    HeaderTest m_isHeader;
    Header m_header;
    std::optional<DecimalMark> m_mark = DecimalMark::Point;
    bool m_markAssumed = false;
    std::string m_row;
    Cells m_cells;
    std::size_t m_line = 0; ///< on which the row starts
};

} // namespace kc
