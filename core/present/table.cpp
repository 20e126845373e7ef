#include "core/present/table.h"

#include "core/base/text.h"

#include <algorithm>

namespace kc {
namespace {

bool holdsAll(const Table& table, std::size_t row, const std::vector<std::string_view>& words)
{
    std::string line;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (table.columns[column].unit == Unit::Text) {
            line.append(lower(table.text(row, column))).push_back('\n');
        }
    }
    return std::ranges::all_of(words, [&](std::string_view word) { return line.find(word) != std::string::npos; });
}

} // namespace

std::string Table::text(std::size_t row, std::size_t column) const
{
    return display(columns[column].value(row), columns[column].unit);
}

Table Table::narrowedTo(Room room) const
{
    Table narrow = *this;
    std::erase_if(narrow.columns, [&](const TableColumn& column) {
        bool filled = false;
        for (std::size_t row = 0; row < rows && !filled && column.needs <= room; ++row) {
            filled = column.value(row).known();
        }
        return !filled;
    });
    return narrow;
}

std::string Table::describeFirst(std::size_t shown) const
{
    return "the first " + describeShown(shown);
}

std::string Table::describeShown(std::size_t shown) const
{
    return (shown < rows ? display(shown, Unit::Count) + " of " : "") + countOfThings(rows, "row");
}

std::vector<std::size_t> arrange(const Table& table, const Arrangement& arrangement, const Progress& progress)
{
    const std::string filter = lower(arrangement.filter);
    const std::vector<std::string_view> words = split(filter, " ");
    std::vector<std::size_t> order;
    for (std::size_t row = 0; row < table.rows; ++row) {
        progress.check();
        if (words.empty() || holdsAll(table, row, words)) {
            order.push_back(row);
        }
    }
    if (!arrangement.sortColumn || *arrangement.sortColumn >= table.columns.size()) {
        return order;
    }

    std::vector<Value> keys(table.rows);
    for (const std::size_t row : order) {
        keys[row] = table.columns[*arrangement.sortColumn].value(row);
    }
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
        if (keys[a].known() != keys[b].known()) {
            return keys[a].known();
        }
        return arrangement.descending ? keys[b] < keys[a] : keys[a] < keys[b];
    });
    return order;
}

} // namespace kc
