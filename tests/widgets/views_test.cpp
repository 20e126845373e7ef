#include "core/analysis/advice/size_sweep.h"
#include "core/analysis/evaluation/error_breakdown.h"
#include "core/hardware/architectures.h"
#include "core/hardware/occupancy_sweep.h"
#include "core/hardware/throughput.h"
#include "core/hardware/what_if.h"
#include "tests/support/support.h"
#include "widgets/tables/table_export.h"
#include "widgets/tables/table_model.h"
#include "widgets/views/errors_view.h"
#include "widgets/views/selection.h"

#include <QAbstractItemModelTester>
#include <QJsonDocument>

using namespace kc;
using namespace kc::ui;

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

Prediction timed(const std::string& gpu, Microseconds time)
{
    return {.subject = {.gpu = gpu}, .estimate = Estimate{time, time, time}};
}

Outcome missedBy(double percent, const std::string& source = "A")
{
    return {.gpu = "B", .sourceGpu = source, .measured = 100, .estimate = Estimate{100 + percent, 0, 0}};
}

} // namespace

class ViewsTest : public QObject {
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

    void aLargeModelIsArrangedInTheBackgroundAndTheLatestOrderWins()
    {
        std::vector<TimedName> rows(5000);
        for (int number = 0; TimedName & row : rows) {
            row = {"k" + std::to_string(number), number};
            ++number;
        }
        TableModel model;
        const QAbstractItemModelTester tester(&model);
        model.setTable(timesTable(rows));
        model.setFilter("k1");
        model.setFilter("k499");
        model.sort(1, Qt::DescendingOrder);
        QTRY_COMPARE(model.rowCount(), 11);
        QCOMPARE(model.index(0, 0).data().toString(), "k4999");
        QCOMPARE(model.index(10, 1).data().toString(), "499 µs");
    }

    void exportsKeepTextAsTextAndNumbersWhole()
    {
        const Table table = timesTable({{"=1+1", 1234.5678}, {"f<a, \"b\">", {}}});
        QCOMPARE(delimitedText(table, Order{0, 1}, ','), "Kernel,Time (µs)\n'=1+1,1234.5678\n\"f<a, \"\"b\"\">\",\n");
        const QJsonDocument json = QJsonDocument::fromJson(jsonText(table, Order{0, 1}));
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

    void rankingGivesSpeedupAndCost()
    {
        const std::vector<Prediction> predictions{
            timed("slow", 7200), {.subject = {.gpu = "none"}}, timed("fast", 1800)};
        const std::vector<RankedPrediction> ranking = rank(predictions, "", {{"fast", 3}});
        QCOMPARE(ranking[0].speedup, 4);
        QCOMPARE(ranking[0].costPerMillion, 1.5); // a million launches of 1.8 ms take half an hour
        QCOMPARE(ranking[2].prediction.subject.gpu, "none");
        QCOMPARE(rank(predictions, "fast", {})[1].speedup, 0.25);
    }

    void aSizeSweepFollowsTheParameterThatGrows()
    {
        const std::vector<std::string> square{"block=256 n=8", "block=256 n=16", "block=256 n=64"};
        QCOMPARE(chooseSizeSweep(square, square.back(), 2).parameter, "n");
        QVERIFY(chooseSizeSweep(square, square.back(), 2).values == std::vector<double>({8, 64}));

        const std::vector<std::string> grid{"m=1 n=1", "m=2 n=1", "m=1 n=2", "m=2 n=2", "m=2 n=4"};
        QVERIFY(chooseSizeSweep(grid, "m=2 n=2", 9).params ==
                std::vector<std::string>({"m=2 n=1", "m=2 n=2", "m=2 n=4"}));
        QCOMPARE(chooseSizeSweep(grid, "m=1 n=1", 9).parameter, "");
    }

    void theBestBlockSizeFillsTheSm()
    {
        // Capability 8.6 holds 1,536 threads: one block of 1,024, but two of 768.
        QCOMPARE(bestBlockSize(architectureFor("8.6"), {1024, 32})->threads, 768);
        QVERIFY(!bestBlockSize(architectureFor("8.6"), {256, 32, 101377}));
    }

    void aWhatIfMovesPeaksWithSmsAndClock()
    {
        const Gpu gpu = changed(Catalogue::builtIn().resolve("RTX 4090"), {.sms = 2, .clock = 1.5});
        QCOMPARE(gpu.sms, 256);
        COMPARE_NEAR(gpu.fp32Peak, 3 * 82.6e3, 200); // its datasheet gives 128 SMs, 82.6 TFLOP/s and 1,008 GB/s;
        COMPARE_NEAR(gpu.bandwidth, 1008.0, 1);
    }

    void aKernelWithoutFlopsStillHasABandwidth()
    {
        const Roofline roofline{.dram = 500, .fp32 = 1e4, .fp64 = 1, .fp16 = 1, .tensor = 1};
        const Throughput copy = throughputOf({.bytes = 1e9}, 4000, roofline);
        QCOMPARE(copy.bandwidth, 250);
        QCOMPARE(copy.roofShare, 0.5);
        QVERIFY(!copy.intensity);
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
        const ui::Table table = ui::errorsView({}, outcomes, {}, {}).modelsByGpu;
        QVERIFY(table.rows == 2 && table.columns.at(1).heading == "hybrid");
        QCOMPARE(table.text(0, 0) + table.text(0, 1) + table.text(0, 2), "X20.0%50.0%");
        QCOMPARE(table.text(1, 0) + table.text(1, 1) + table.text(1, 2), "Y5.0%");
    }
};

QTEST_GUILESS_MAIN(ViewsTest)
#include "views_test.moc"
