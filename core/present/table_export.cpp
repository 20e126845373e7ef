#include "core/present/table_export.h"

#include "core/base/spreadsheet.h"
#include "core/base/text.h"
#include "core/present/json/json.h"

#include <iomanip>
#include <sstream>

namespace kc {
namespace {

std::vector<TableColumn> exportedColumns(const Table& table)
{
    std::vector<TableColumn> columns = table.columns;
    for (TableColumn& column : columns) {
        column.heading = headingWithUnit(column.heading, column.unit);
    }
    if (table.simulated) {
        columns.push_back({"Rests on", Unit::Text, [](std::size_t) { return "simulated data"; }});
    }
    return columns;
}

std::string delimitedCell(const Value& value, char delimiter)
{
    if (!value.text()) {
        return value.number() ? formatNumber(*value.number()) : "";
    }
    const std::string text = escapeFormula(*value.text());
    const bool plain = text.find_first_of(std::string("\";\r\n") + delimiter) == std::string::npos;
    return plain ? text : (std::ostringstream() << std::quoted(text, '"', '"')).str();
}

} // namespace

std::string delimitedText(const Table& table, std::span<const std::size_t> rows, char delimiter)
{
    const std::vector<TableColumn> columns = exportedColumns(table);
    std::string text;
    const auto addLine = [&](const auto& cellOf) {
        for (const TableColumn& column : columns) {
            text.append(delimitedCell(cellOf(column), delimiter))
                .push_back(&column == &columns.back() ? '\n' : delimiter);
        }
    };
    addLine([](const TableColumn& column) { return column.heading; });
    for (const std::size_t row : rows) {
        addLine([row](const TableColumn& column) { return column.value(row); });
    }
    return text;
}

std::string jsonText(const Table& table, std::span<const std::size_t> rows)
{
    const std::vector<TableColumn> columns = exportedColumns(table);
    std::string text = "[";
    for (const std::size_t row : rows) {
        Json object;
        for (const TableColumn& column : columns) {
            const Value value = column.value(row);
            object[column.heading] = value.text()     ? Json(*value.text())
                                     : value.number() ? numberJson(*value.number())
                                                      : Json();
        }
        text.append(text.size() > 1 ? ",\n" : "\n").append(textOf(object));
    }
    return text + "\n]\n";
}

} // namespace kc
