#include "core/base/progress.h"
#include "core/base/text.h"
#include "core/domain/columns.h"
#include "core/domain/evaluation.h"
#include "core/domain/params.h"
#include "tests/support/support.h"

using namespace kc;

class ValuesTest : public QObject {
    Q_OBJECT

private slots:
    void numbersFillTheirTextAndAreFinite()
    {
        QCOMPARE(parseNumber("1.5e3"), 1500.0);
        QCOMPARE(parseNumber("+2"), 2.0);
        QCOMPARE(parseNumber("-0.25"), -0.25);
        for (const char* text : {"", "+", "+-1", " 1", "1,5", "1.5ms", "nan", "inf", "1e999", "0x10"}) {
            QVERIFY2(!parseNumber(text), text);
        }
    }

    void numbersPrintWithoutLoss()
    {
        QCOMPARE(formatNumber(137438953472.0), "137438953472");
        QCOMPARE(formatNumber(0.1), "0.1");
        QVERIFY(parseNumber(formatNumber(1.0 / 3)) == 1.0 / 3);
    }

    void timesHaveThreeDigitsAndAFittingUnit()
    {
        QCOMPARE(formatTime(8.182), "8.18 µs");
        QCOMPARE(formatTime(9.996), "10.0 µs");
        QCOMPARE(formatTime(999.6), "1.00 ms");
        QCOMPARE(formatTime(2.5e6), "2.50 s");
        QCOMPARE(formatTime(0.0542), "0.0542 µs");
        QCOMPARE(formatBytes(512), "512 B");
        QCOMPARE(formatBytes(1572864), "1.5 MiB");
    }

    void shapesAreReadAsPeopleAndProfilersWriteThem()
    {
        QCOMPARE(parseDim3("4096"), (Dim3{4096, 1, 1}));
        QCOMPARE(parseDim3("64x32"), (Dim3{64, 32, 1}));
        QCOMPARE(parseDim3("(8, 4, 2)"), (Dim3{8, 4, 2}));
        for (const char* text : {"", "0", "-4", "1.5", "64x", "x64", "1x2x3x4", "(1, 2", "()", "3000000000"}) {
            QVERIFY2(!parseDim3(text), text);
        }
        QCOMPARE(formatDim3({64, 32, 1}), "64x32");
        QCOMPARE(formatDim3({1, 1, 5}), "1x1x5");
    }

    void parametersNameOneConfigurationInAnyOrderAndSpelling()
    {
        QCOMPARE(paramsKey("n=1e6  iters=50"), paramsKey("iters=50.0 n=1000000"));
        QVERIFY(paramsKey("n=1024") != paramsKey("m=1024"));
        QVERIFY(paramsKey("seed=18014398509481984") != paramsKey("seed=18014398509481985"));
        QCOMPARE(formatParams(parseParams(" tiled n=1e3 ")), "tiled n=1000");
        QCOMPARE((Param{"grid", "64x64"}.magnitude()), 4096.0);
        QVERIFY(!(Param{"type", "f32"}.magnitude()));
    }

    void unknownWorkIsNotZero()
    {
        QVERIFY(!Work().flops());
        QCOMPARE(Work{.flopsFp64 = 0}.flops(), 0.0);
        QCOMPARE((Work{.flopsFp32 = 3, .flopsTensor = 4}.flops()), 7.0);
        QCOMPARE((Work{.bytes = 10, .dramBytes = 4}.traffic()), 10.0);
        QVERIFY(!Launch{.grid = Dim3{4}}.threads());
    }

    void eachColumnHasAFieldOfItsOwn()
    {
        for (const Column& written : measurementColumns()) {
            Measurement row;
            const Cell cell = cellFor(written);
            written.set(row, cell);
            for (const Column& read : measurementColumns()) {
                QVERIFY2(read.get(row) == (&read == &written ? cell : read.get({})), std::string(read.name).c_str());
            }
        }
    }

    void theUserOverrulesTheAudit()
    {
        Measurement row;
        row.excludedByAudit = true;
        QVERIFY(row.excluded());
        row.excludedByUser = false;
        QVERIFY(!row.excluded());
    }

    void anErrorIsRelativeToTheMeasuredTime()
    {
        QCOMPARE((Outcome{.measured = 200, .estimate = Estimate{150, 0, 0}}.signedError()), -25.0);
        QVERIFY(!Outcome{.measured = 200}.signedError());
    }

    void partsOfAJobReportTheirShareOfTheWhole()
    {
        std::pair<std::string, double> last;
        std::stop_source stop;
        const Progress job({.advance = [&](const std::string& stage, double done) { last = {stage, done}; }},
                           stop.get_token());
        const Progress part = job.between(0.5, 1).part("Fitting", 1, 2);
        part.advance(0.5);
        QCOMPARE(last, (std::pair<std::string, double>("Fitting", 0.875)));
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, part.check());
    }

    void onlyNearNamesAreSuggested()
    {
        const std::vector<std::string> names{"transpose", "matmul", "reduce"};
        QCOMPARE(suggestion("trnspose", names), R"( Did you mean "transpose"?)");
        QCOMPARE(suggestion("histogram", names), "");
        QCOMPARE(suggestion("", names), "");
    }

private:
    static Cell cellFor(const Column& column)
    {
        switch (column.type) {
        case ColumnType::Text:
            return std::string("text");
        case ColumnType::Choice:
            return std::string(column.choices.back());
        case ColumnType::Flag:
            return true;
        case ColumnType::Shape:
            return Dim3{2, 3, 4};
        default:
            return 0.5;
        }
    }

    void listsOfValuesExpandToEverySize()
    {
        std::vector<std::string> sizes;
        std::ranges::transform(expandSizes(parseParams("n=1e3,2 iters=3 n=4"), 3), std::back_inserter(sizes),
                               formatParams);
        QCOMPARE(sizes, (std::vector<std::string>{"n=1000 iters=3", "n=2 iters=3", "n=4 iters=3"}));
        QVERIFY_THROWS_EXCEPTION(UsageError, expandSizes(parseParams("a=1,2 b=1,2"), 3));
        QVERIFY_THROWS_EXCEPTION(UsageError, expandSizes(parseParams("n"), 3));
    }

    void nIsTheSideOfAKernelThatHasRowsAndCols()
    {
        QCOMPARE(formatParams(inTermsOf("rows=1 cols=1", parseParams("n=8"))), "rows=8 cols=8");
        QCOMPARE(formatParams(inTermsOf("n=1 rows=1 cols=1", parseParams("N=8"))), "n=8");
        QCOMPARE(formatParams(inTermsOf("rows=1", parseParams("n=8"))), "n=8");
    }
};

QTEST_APPLESS_MAIN(ValuesTest)
#include "values_test.moc"
