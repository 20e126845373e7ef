#include "tests/support/support.h"
#include "widgets/tables/table_model.h"

#include <QAbstractItemModelTester>

using namespace kc;

class TableModelTest : public QObject {
    Q_OBJECT

private slots:
    void aLargeModelIsArrangedInTheBackgroundAndTheLatestOrderWins()
    {
        std::vector<int> numbers(5000);
        std::iota(numbers.begin(), numbers.end(), 0);
        TableOf<int> table("Times", numbers);
        table.add("Kernel", Unit::Text, [](int number) { return "k" + std::to_string(number); });
        table.add("Time", Unit::Time, [](int number) { return number; });
        ui::TableModel model;
        const QAbstractItemModelTester tester(&model);
        model.setTable(table);
        model.setFilter("k1");
        model.setFilter("k499");
        model.sort(1, Qt::DescendingOrder);
        QTRY_COMPARE(model.rowCount(), 11);
        QCOMPARE(model.index(0, 0).data().toString(), "k4999");
        QCOMPARE(model.index(10, 1).data().toString(), "499 µs");
    }

    void aNumbersTooltipHasItsRowsWarningsAsText()
    {
        TableOf<double> table("Times", std::vector{1.0});
        table.add("Time", Unit::Time, [](double time) { return time; });
        table.warnings = [](std::size_t) { return std::vector<std::string>{"from <b>"}; };
        ui::TableModel model;
        model.setTable(table);
        VERIFY_CONTAINS(model.index(0, 0).data(Qt::ToolTipRole).toString().toStdString(), "from &lt;b&gt;");
    }
};

QTEST_GUILESS_MAIN(TableModelTest)
#include "table_model_test.moc"
