#include "core/formats/io/table_reader.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/domain/units.h"
#include "core/formats/io/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace kc {
namespace {

TableReader::HeaderTest hasColumns(std::vector<std::string> names)
{
    return [names = std::move(names)](const Header& header) {
        return std::ranges::all_of(names, [&](const std::string& name) { return header.find(name).has_value(); });
    };
}

/// "128,128" and "64,256", but not "65,536": extents are powers of two or all alike, and groups of thousands seldom
/// are.
bool readsAsExtents(std::string_view cell)
{
    const std::vector<std::string_view> parts = split(cell, ",");
    const auto isPowerOfTwo = [](std::string_view part) {
        int exponent = 0;
        return !part.starts_with('0') && std::frexp(parseNumber(part).value_or(0), &exponent) == 0.5;
    };
    return parts.size() > 1 &&
           (std::ranges::all_of(parts, isPowerOfTwo) || std::ranges::count(parts, parts[0]) == std::ssize(parts));
}

/// The lines that could be the table's rows, as when sorting has moved its header down. Those below the header of
/// another table are that one's.
std::size_t countRowsIn(std::string_view preamble, const Header& header)
{
    std::size_t rows = 0;
    for (Cells cells; !preamble.empty();) {
        if (!cells.split(takeLine(preamble), header.delimiter()) || cells.size() != header.size() ||
            2 * cells.filled() <= header.size()) {
            continue;
        }
        if (std::ranges::none_of(std::views::iota(std::size_t{0}, cells.size()),
                                 [&](std::size_t i) { return isFigure(cells[i]); })) {
            break;
        }
        ++rows;
    }
    return rows;
}

} // namespace

Aggregate aggregateNamed(std::string_view label)
{
    const std::string word = lower(trim(label.substr(0, label.find(':'))));
    if (word == "sum" || word == "total" || word == "totals" || word == "grand total") {
        return Aggregate::Sum;
    }
    return word == "mean" || word == "average" || word == "avg" ? Aggregate::Mean : Aggregate::None;
}

TableReader::TableReader(Input& input, HeaderTest isHeader, std::string_view wanted)
    : m_input(input), m_isHeader(std::move(isHeader))
{
    for (std::string preamble; preamble.size() <= limits::preambleBytes; preamble.append(m_row).push_back('\n')) {
        const std::optional<std::string_view> line = input.nextLine();
        if (!line) {
            break;
        }
        m_row = *line;
        if (!adoptHeader()) {
            continue;
        }
        if (const std::size_t rows = countRowsIn(preamble, m_header); rows > 0) {
            input.progress().warn(fmt::format("{}: left out {} above this header. If the file was sorted, move the "
                                              "header back to the top.",
                                              input.place(), counted(rows, "row")));
        }
        return;
    }
    const std::string within =
        input.peek(1).empty() ? "" : " within the limit of " + formatBytes(limits::preambleBytes);
    throw Error(fmt::format("{}: no line{} is a header with {}. Check the names of the columns.", input.name(), within,
                            wanted));
}

TableReader::TableReader(Input& input, std::initializer_list<std::string_view> columns)
    : TableReader(input, hasColumns({columns.begin(), columns.end()}),
                  join(std::vector<std::string>(columns.begin(), columns.end())))
{
}

bool TableReader::adoptHeader()
{
    Header header(m_row);
    if (!m_isHeader(header)) {
        return false;
    }
    m_header = std::move(header);
    m_line = m_input.line();
    return true;
}

bool TableReader::learnDecimalMark(std::span<const ColumnIndex> columns, std::optional<DecimalMark> fallback)
{
    Cells cells;
    m_mark = fallback;
    for (std::string_view ahead = m_input.peek(limits::lineBytes); !ahead.empty();) {
        if (!cells.split(takeLine(ahead), m_header.delimiter())) {
            continue;
        }
        for (const ColumnIndex column : columns) {
            const std::string_view cell = column ? withoutUnit(column, cells[*column]) : std::string_view();
            if (const std::optional<DecimalMark> mark = decimalMarkOf(cell)) {
                m_mark = mark;
                return true;
            }
        }
    }
    return false;
}

void TableReader::learnToolsDecimalMark(std::span<const ColumnIndex> columns, std::optional<DecimalMark> given)
{
    m_markAssumed = !learnDecimalMark(columns, given.value_or(DecimalMark::Point)) && !given;
}

void TableReader::expectWhole(ColumnIndex column, std::string_view part) const
{
    if (m_markAssumed && mayGroupWithPoint(withoutUnit(column, part))) {
        fail(column, ambiguousNumber(part));
    }
}

bool TableReader::readRow(bool ragged)
{
    std::optional<std::string_view> line = m_input.nextLine();
    if (!line) {
        return false;
    }
    m_line = m_input.line();
    m_row = *line;
    while (!m_cells.split(m_row, m_header.delimiter())) {
        if (ragged && m_cells.size() + 1 < m_header.size() / 2) {
            break; // a stray quote in other output
        }
        line = m_input.nextLine();
        if (line && (m_input.line() - m_line >= limits::linesPerRow || m_row.size() > limits::lineBytes)) {
            fail(m_cells.size(), fmt::format("a quotation mark opens this cell and none ends it within the limit of {} "
                                             "lines or {} for a row. End it with one, and write any inside it twice.",
                                             limits::linesPerRow, formatBytes(limits::lineBytes)));
        }
        if (!line) {
            fail(m_cells.size(), "a quotation mark opens this cell and none ends it. End it with one, and write any "
                                 "inside it twice; or copy the file again if it was cut short.");
        }
        m_row.append("\n").append(*line);
    }
    return true;
}

bool TableReader::repeatsHeader() const
{
    std::size_t column = 0;
    return std::ranges::all_of(m_header.names(), [&](const std::string& name) { return m_cells[column++] == name; });
}

bool TableReader::nextRagged()
{
    while (readRow(true)) {
        if (m_cells.filled() > 0) {
            return true;
        }
    }
    return false;
}

bool TableReader::next()
{
    while (readRow(false)) {
        const bool remark = m_row.starts_with('#') && m_cells.filled() < m_header.size() / 2 + 1;
        const bool wrapping = m_row == "\x1a" || m_row == "```"; // DOS's end of file, and Markdown's fence
        if (m_cells.filled() == 0 || remark || wrapping || repeatsHeader()) {
            continue;
        }
        const bool headerEndsInDelimiter = m_header.names().back().empty();
        if (m_cells.filled() > m_header.size() || m_cells.size() + (headerEndsInDelimiter ? 1 : 0) < m_header.size()) {
            fail({}, fmt::format(
                         "the row has {} and the header has {}. {}", counted(m_cells.size(), "cell"), m_header.size(),
                         m_cells.size() > m_header.size() ? "Put quotes round any cell that holds the delimiter."
                                                          : "Complete or remove the row."));
        }
        return true;
    }
    return false;
}

bool TableReader::leaveOutTotals(ColumnIndex column) const
{
    const bool totals = text(column).empty() && aggregateNamed(m_cells[0]) != Aggregate::None;
    if (totals) {
        m_input.progress().warn(m_input.place() + ": left out a row of totals.");
    }
    return totals;
}

std::string_view TableReader::withoutUnit(ColumnIndex column, std::string_view cell) const
{
    if (!column || cell.empty() || (cell.back() >= '0' && cell.back() <= '9')) {
        return cell;
    }
    const std::size_t unit = cell.find_last_of("0123456789") + 1;
    const bool same = unit > 0 && m_header.keys()[*column].ends_with('_' + columnKey(cell.substr(unit)));
    return same ? cell.substr(0, unit) : cell;
}

std::optional<double> TableReader::parse(ColumnIndex column, std::string_view part) const
{
    part = withoutUnit(column, part);
    if (m_mark) {
        const std::optional<double> value = parseGrouped(part, *m_mark);
        if (!value && decimalMarkOf(part)) {
            fail(column, fmt::format("{} does not use the decimal {} of the other numbers. Write them all one way.",
                                     excerpt(part), nameOf(*m_mark)));
        }
        return value;
    }
    // Unless the delimiter suggests otherwise, a lone point is a decimal one.
    const DecimalMark usual = m_header.delimiter() == ';' ? DecimalMark::Comma : DecimalMark::Point;
    const bool usualOnly = part.find(usual == DecimalMark::Point ? ',' : '.') == std::string_view::npos;
    const std::optional<DecimalMark> mark = usualOnly ? usual : decimalMarkOf(part);
    if (!mark && parseGrouped(part, usual)) {
        fail(column, ambiguousNumber(part));
    }
    return parseGrouped(part, mark.value_or(usual));
}

std::optional<double> TableReader::number(ColumnIndex column) const
{
    if (meansUnknown(text(column))) {
        return std::nullopt;
    }
    const std::optional<double> value = parse(column, text(column));
    if (!value) {
        reject(column, "a number");
    }
    return value;
}

std::optional<double> TableReader::count(ColumnIndex column) const
{
    const std::optional<double> value = number(column);
    if (value && *value < 0) {
        reject(column, "0 or more");
    }
    if (value > limits::figure) {
        reject(column, "a number of a plausible size");
    }
    return value;
}

double TableReader::positive(ColumnIndex column, std::string_view noun) const
{
    const double value = parse(column, text(column)).value_or(0);
    if (value <= 0 || value > limits::figure) {
        reject(column, noun);
    }
    return value;
}

std::optional<Dim3> TableReader::shape(ColumnIndex column) const
{
    const std::string_view cell = text(column);
    if (meansUnknown(cell)) {
        return std::nullopt;
    }
    if (std::ranges::count(cell, ',') == 2 && !isFigure(cell)) {
        if (const std::optional<Dim3> dims =
                parseDim3(fmt::format("({})", cell))) { // as Nsight Compute's window has it
            return dims;
        }
    }
    if (readsAsExtents(cell)) {
        fail(column,
             fmt::format("{} may be one number or several extents. Write it without commas, as in 16384 or 128x128.",
                         excerpt(cell)));
    }
    // An extent is whole, so a comma in 1,024 can only group thousands.
    const bool grouped = !m_mark && cell.find(',') != std::string_view::npos;
    const std::optional<double> extent = grouped ? parseGrouped(cell, DecimalMark::Point) : parse(column, cell);
    const std::optional<Dim3> dims = parseDim3(extent ? formatNumber(*extent) : std::string(cell));
    if (!dims) {
        reject(column, "a shape such as 4096 or 64x64");
    }
    return dims;
}

void TableReader::reject(ColumnIndex column, std::string_view expected) const
{
    const std::string cell = text(column).empty() ? "an empty cell" : excerpt(text(column));
    fail(column, fmt::format("{} is not {}. Fix or remove the row.", cell, expected));
}

void TableReader::fail(ColumnIndex column, std::string_view cause) const
{
    const bool named = column && *column < m_header.size();
    throw Error(fmt::format("{}:{}: {}{}", m_input.name(), m_line,
                            named ? "column " + excerpt(m_header.names()[*column]) + ": " : "", cause));
}

} // namespace kc
