#include "core/present/models/errors.h"
#include "core/present/predict/predictions.h"
#include "core/present/predict/program.h"
#include "tests/support/support.h"

using namespace kc;

namespace {

Outcome missedBy(double percent, const std::string& source = "A")
{
    return {.gpu = "B", .sourceGpu = source, .measured = 100, .estimate = Estimate{100 + percent, 0, 0}};
}

std::string cell(const Table& table, std::size_t row, std::string_view heading)
{
    const auto column = std::ranges::find(table.columns, heading, &TableColumn::heading);
    return column == table.columns.end() ? "no such column" : display(column->value(row), column->unit);
}

} // namespace

class ResultsTest : public QObject {
    Q_OBJECT

private slots:
    void aGpuKeepsItsColourWhileOthersComeAndGo()
    {
        Selection selection;
        for (const char* gpu : {"A", "B", "C"}) {
            selection.tick(gpu, true);
        }
        const std::size_t colour = selection.inkOf("C").series;
        selection.tick("A", false);
        selection.tick("D", true);
        QCOMPARE(selection.inkOf("C").series, colour);
        QVERIFY(selection.inkOf("D").series != colour && selection.inkOf("D").series != selection.inkOf("B").series);
        QCOMPARE(selection.gpu, "B");
    }

    void errorsAreBinnedAndScoredByPair()
    {
        const std::vector outcomes{missedBy(-2), missedBy(4), missedBy(-30, "C"), missedBy(900, "C"), Outcome()};
        std::map<double, double> shares;
        for (const ErrorBin& bin : errorHistogram(outcomes)) {
            if (bin.share > 0) {
                shares[bin.centre] = bin.share;
            }
        }
        QVERIFY((shares == std::map<double, double>{{-30, 25}, {0, 50}, {100, 25}}));
        const std::vector<TransferScore> pairs = transferScores(outcomes);
        QCOMPARE(pairs.size(), 2U);
        COMPARE_NEAR(pairs[0].metrics.mape, 3.0, 1e-9);
    }

    void modelsStandSideBySideOnEachGpu()
    {
        std::vector outcomes{missedBy(10), missedBy(-30), missedBy(50), missedBy(5), missedBy(99)};
        const std::array names{"hybrid", "hybrid", "forest", "hybrid", "hybrid"};
        for (std::size_t i = 0; i < outcomes.size(); ++i) {
            outcomes[i].model = names.at(i);
            outcomes[i].gpu = i == 3 ? "Y" : "X";
        }
        outcomes[4].experiment = Experiment::NewSize;
        const Table table = errorsView({}, breakDownErrors(outcomes, {}), {}).modelsByGpu;
        QVERIFY(table.rows == 2 && table.columns.at(1).heading == "hybrid");
        QCOMPARE(table.text(0, 0) + table.text(0, 1) + table.text(0, 2), "X20.0%50.0%");
        QCOMPARE(table.text(1, 0) + table.text(1, 1) + table.text(1, 2), "Y5.0%");
    }

    void aSimulatedRunIsNeverInTheColumnOfMeasuredOnes()
    {
        const Prediction prediction{.subject = {.gpu = "T4"},
                                    .estimate = Estimate{10, 5, 20},
                                    .evidence = {{.gpu = "T4", .params = "", .time = 12, .origin = Origin::Simulated}},
                                    .simulated = true};
        const Table table = casesTable(std::array{prediction});
        QVERIFY(table.simulated);
        QCOMPARE(cell(table, 0, "Simulated"), "12.0 µs");
        QCOMPARE(cell(table, 0, "Measured"), "no such column");
    }

    void aTotalThatLeavesOutLaunchesIsOnlyALowerBound()
    {
        const Projection projection{
            .program = "app",
            .file = "",
            .gpu = "T4",
            .launches = 2,
            .measured = 100,
            .totals = {{.gpu = "L4", .estimate = Estimate{30, 20, 40}, .unanswered = 1, .unansweredShare = 0.5}}};
        const ProgramView view = programView(projection);
        QCOMPARE(view.answer.headline, "app can be predicted only in part");
        QCOMPARE(cell(view.totalsTable, 0, "At least"), "30.0 µs");
        QCOMPARE(cell(view.totalsTable, 0, "Predicted") + cell(view.totalsTable, 0, "90% high"), "");
    }
};

QTEST_APPLESS_MAIN(ResultsTest)
#include "results_test.moc"
