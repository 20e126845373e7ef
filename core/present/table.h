#pragma once

#include "core/base/progress.h"
#include "core/present/value.h"

#include <memory>
#include <vector>

namespace kc {

/// Where a table is drawn, narrowest first.
enum class Room { Page, Terminal, Window };

struct TableColumn {
    std::string heading;
    Unit unit = Unit::Text;
    std::function<Value(std::size_t row)> value;
    double fullBar = 0; ///< the value whose bar fills the cell; none is drawn at 0
    Room needs = Room::Page;
};

/// What a table shows. Cells are read on demand from rows that never change, so any thread may read a copy.
struct Table {
    std::string title{};
    std::string whenEmpty{}; ///< how to fill it
    bool simulated = false;
    std::size_t rows = 0;
    std::vector<TableColumn> columns{};
    std::optional<std::size_t> focusRow{};

    /// Each of these may be empty.
    std::function<Target(std::size_t row)> target{};
    std::function<Ink(std::size_t row)> ink{}; ///< of a dot before the first cell
    std::function<bool(std::size_t row)> dimmed{};
    std::function<std::optional<MeasurementId>(std::size_t row)> measurement{};
    std::function<std::vector<std::string>(std::size_t row)> warnings{}; ///< footnotes, or a tooltip

    std::string text(std::size_t row, std::size_t column) const;
    /// Without the columns that need more room, or that have no value in any row.
    Table narrowedTo(Room room) const;
    /// "the first 15 of 40 rows".
    std::string describeFirst(std::size_t shown) const;
    /// "40 rows", or "3 of 40 rows".
    std::string describeShown(std::size_t shown) const;
};

/// Builds a Table over a list of records. Each function takes one record.
template <typename Row>
class TableOf : public Table {
public:
    TableOf(std::string name, std::shared_ptr<const std::vector<Row>> records) : m_records(std::move(records))
    {
        title = std::move(name);
        rows = m_records->size();
    }
    TableOf(std::string name, std::vector<Row> records)
        : TableOf(std::move(name), std::make_shared<const std::vector<Row>>(std::move(records)))
    {
    }

    template <typename Read>
    void add(std::string heading, Unit unit, Read read, double fullBar = 0)
    {
        columns.push_back({std::move(heading), unit, byRow(std::move(read)), fullBar});
    }

    /// A column that narrower places leave out.
    template <typename Read>
    void addFor(Room room, std::string heading, Unit unit, Read read)
    {
        add(std::move(heading), unit, std::move(read));
        columns.back().needs = room;
    }

    template <typename Read>
    auto byRow(Read read) const
    {
        return [records = m_records, read = std::move(read)](std::size_t row) {
            return std::invoke(read, (*records)[row]);
        };
    }

private:
    std::shared_ptr<const std::vector<Row>> m_records;
};

struct Arrangement {
    std::string filter{}; ///< a row must hold each of its words, in any case
    std::optional<std::size_t> sortColumn{};
    bool descending = false;
};

/// The rows to show, in order. Unknown values sort last in both directions.
std::vector<std::size_t> arrange(const Table& table, const Arrangement& arrangement, const Progress& progress = {});

} // namespace kc
