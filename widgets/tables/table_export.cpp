#include "widgets/tables/table_export.h"

#include "core/base/text.h"
#include "core/formats/table/columns.h"
#include "widgets/base/strings.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace kc::ui {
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

QByteArray delimitedCell(const Value& value, char delimiter)
{
    if (!value.text()) {
        return value.number() ? QByteArray::fromStdString(formatNumber(*value.number())) : QByteArray();
    }
    QByteArray text = QByteArray::fromStdString(escapeFormula(*value.text()));
    const bool plain = !text.contains(delimiter) && value.text()->find_first_of("\";\r\n") == std::string::npos;
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
}

} // namespace

QByteArray delimitedText(const Table& table, std::span<const std::size_t> rows, char delimiter)
{
    const std::vector<TableColumn> columns = exportedColumns(table);
    QByteArray text;
    const auto addLine = [&](const auto& cellOf) {
        for (const TableColumn& column : columns) {
            text.append(delimitedCell(cellOf(column), delimiter)).append(&column == &columns.back() ? '\n' : delimiter);
        }
    };
    addLine([](const TableColumn& column) { return column.heading; });
    for (const std::size_t row : rows) {
        addLine([row](const TableColumn& column) { return column.value(row); });
    }
    return text;
}

QByteArray jsonText(const Table& table, std::span<const std::size_t> rows)
{
    const std::vector<TableColumn> columns = exportedColumns(table);
    QByteArray text = "[";
    for (const std::size_t row : rows) {
        QJsonObject object;
        for (const TableColumn& column : columns) {
            const Value value = column.value(row);
            const QJsonValue number = value.number() ? QJsonValue(*value.number()) : QJsonValue();
            object.insert(qt(column.heading), value.text() ? QJsonValue(qt(*value.text())) : number);
        }
        text.append(text.size() > 1 ? ",\n" : "\n").append(QJsonDocument(object).toJson(QJsonDocument::Compact));
    }
    return text + "\n]\n";
}

} // namespace kc::ui
