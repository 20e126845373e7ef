#include "core/present/table_export.h"
#include "tests/support/support.h"

#include <QJsonDocument>

using namespace kc;

namespace {

using TimedName = std::pair<std::string, std::optional<double>>;
using Order = std::vector<std::size_t>;

Table timesTable(std::vector<TimedName> rows)
{
    TableOf<TimedName> table("Times", std::move(rows));
    table.add("Kernel", Unit::Text, &TimedName::first);
    table.add("Time", Unit::Time, &TimedName::second);
    return table;
}

} // namespace

class TablesTest : public QObject {
    Q_OBJECT

private slots:
    void tablesSortByValueWithUnknownsLast()
    {
        // As text, "1.00 ms" would come before "20.0 µs".
        const Table table = timesTable({{"a", 1000}, {"b", {}}, {"c", 20}});
        QVERIFY(arrange(table, {.sortColumn = 1}) == Order({2, 0, 1}));
        QVERIFY(arrange(table, {.sortColumn = 1, .descending = true}) == Order({0, 2, 1}));
    }

    void aFilterNeedsEveryWordInAnyCase()
    {
        const Table table = timesTable({{"Matmul_tiled", 1}, {"matmul_naive", 1}, {"transpose_tiled", 1}});
        QVERIFY(arrange(table, {.filter = "TILED matmul"}) == Order{0});
    }

    void exportsKeepTextAsTextAndNumbersWhole()
    {
        const Table table = timesTable({{"=1+1", 1234.5678}, {"f<a, \"b\">", {}}});
        QCOMPARE(delimitedText(table, Order{0, 1}, ','), "Kernel,Time (µs)\n'=1+1,1234.5678\n\"f<a, \"\"b\"\">\",\n");
        const QJsonDocument json = QJsonDocument::fromJson(jsonText(table, Order{0, 1}).c_str());
        QCOMPARE(json[0]["Kernel"].toString(), "=1+1");
        QCOMPARE(json[0]["Time (µs)"].toDouble(), 1234.5678);
        QVERIFY(json[1]["Time (µs)"].isNull());
    }

    void anExportOfSimulatedDataSaysSoOnEveryRow()
    {
        Table table = timesTable({{"a", 1}});
        table.simulated = true;
        QCOMPARE(delimitedText(table, Order{0}, ','), "Kernel,Time (µs),Rests on\na,1,simulated data\n");
    }

    void eachUnitIsWrittenInOneWay()
    {
        QCOMPARE(display(1234567, Unit::Id), "1234567");
        QCOMPARE(display(1234567, Unit::Count), "1,234,567");
        QCOMPARE(display(1500, Unit::Time), "1.50 ms");
        QCOMPARE(display(percentOf(0.25), Unit::Percent), "25.0%");
        QCOMPARE(display(3.14, Unit::Change) + display(-3.14, Unit::Change), "+3.1%-3.1%");
        QCOMPARE(display(Value(2048.0, Unit::Memory), Unit::Count), "2 KiB");
        QCOMPARE(display(percentOf({}), Unit::Percent), "");
    }

    void aTickHasNoTrailingZeros()
    {
        QCOMPARE(tickLabel(10, Unit::Time), "10 µs");
        QCOMPARE(tickLabel(1500, Unit::Time), "1.5 ms");
        QCOMPARE(tickLabel(100, Unit::Percent), "100%");
        QCOMPARE(tickLabel(2e4, Unit::Number), "20k");
    }

    void aNarrowPlaceLeavesOutWideAndEmptyColumns()
    {
        TableOf<int> table("Numbers", std::vector{1, 2});
        table.add("Partly known", Unit::Count, [](int n) { return n == 2 ? n : Value(); });
        table.add("Unknown", Unit::Count, [](int) { return Value(); });
        table.addFor(Room::Terminal, "Wide", Unit::Count, std::identity());
        table.addFor(Room::Window, "Widest", Unit::Count, std::identity());
        QCOMPARE(table.narrowedTo(Room::Page).columns.size(), 1U);
        QCOMPARE(table.narrowedTo(Room::Terminal).columns.back().heading, "Wide");
    }
};

QTEST_APPLESS_MAIN(TablesTest)
#include "tables_test.moc"
