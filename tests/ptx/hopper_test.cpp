// CUDA that waits, copies asynchronously and runs in clusters, as nvcc compiles it for sm_90a.

#include "core/base/text.h"
#include "core/ptx/machine/scheduler.h"
#include "core/ptx/observe/tracing.h"
#include "core/source/arguments.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace kc;

namespace {

using Formula = int (*)(int place);

std::vector<double> tabulated(int count, const std::function<double(int)>& formula)
{
    std::vector<double> values;
    while (std::ssize(values) < count) {
        values.push_back(formula(static_cast<int>(values.size())));
    }
    return values;
}

const std::map<std::string, Formula> hopperResults{
    {"rotateInPhases", [](int i) { return i / 128 * 128 + (i + 5 * 33) % 128; }},
    {"sumThroughPipeline", [](int i) { return 4 * (127 - i % 128) + 128 * (1 + 2 + 3); }},
    {"reverseInBulk", [](int i) { return i ^ 127; }},
    {"addInBulk", [](int i) { return i < 128 ? 4 * i + 128 * (1 + 2 + 3) : 0; }},
    {"multicastFromSecond", [](int i) { return i | 128; }},
    {"readNextBlock",
     [](int i) { return (i + 128) % 512 + (i / 128 == 2 ? 512'000 : 0) + (i / 128 + 1) % 4 * 1'000'000; }},
    {"sendToPartner", [](int i) { return i ^ 128; }},
    {"rotateAcrossGrid", [](int i) { return (i + 3 * 150) % 512; }},
    {"sumInTilesOfTwoWarps", [](int i) { return i / 64 * 64 * 64 + 63 * 32; }},
    {"waitForEarlierBlock", [](int i) { return i % 128 == 0 ? i / 128 + 1 : 0; }},
    {"countUnderLock", [](int i) { return i == 0 ? 511 * 256 : 0; }},
    {"sumOnHeap", [](int i) { return i * (i % 128 % 7 + 1); }},
    {"spinOnClocks", [](int) { return 3; }},
    {"convertFp8", [](int i) { return i % 256 == 0xff ? 0x7f : i % 256; }},
};

} // namespace

class HopperTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const std::string file = QCoreApplication::applicationDirPath().toStdString() + "/hopper.ptx";
        if (!std::filesystem::exists(file)) {
            QSKIP("nvcc was not found when the build was configured");
        }
        m_module = ptx::parseModule(test::readFile(file), "hopper.cu.ptx");
    }

    void kernelsComputeWhatTheySay_data()
    {
        QTest::addColumn<int>("unused");
        for (const auto& [name, formula] : hopperResults) {
            QTest::newRow(name.c_str()) << 0;
        }
    }

    void kernelsComputeWhatTheySay()
    {
        const LaunchPlan plan = usualPlan(QTest::currentDataTag());
        for (const unsigned threads : {1U, 3U}) {
            QCOMPARE(run(plan, "out", threads), tabulated(512, hopperResults.at(QTest::currentDataTag())));
        }
        QCOMPARE(ptx::tracePlan(m_module, plan).at(0).blocksRun, 4);
    }

    void sampledBlocksThatWaitForEarlierOnesEnd()
    {
        for (const char* kernel : {"waitForEarlierBlock", "waitWithoutVolatile"}) {
            const LaunchPlan plan = planFor(kernel, 100'000, "in=[1] out=[12800000]=zeros");
            const Trace trace =
                ptx::tracePlan(m_module, plan, {.effort = 1e4, .limits = {.blockInstructions = 1'000'000}}).at(0);
            QVERIFY(trace.blocksRun < 100'000);
            COMPARE_NEAR(trace.storedSectors, 100'000, 1000);
        }
    }

    void waitsThatCannotEndAreDeadlocks()
    {
        for (const unsigned threads : {1U, 3U}) {
            VERIFY_CONTAINS(test::errorOf([&] { run(usualPlan("waitForNobody"), "out", threads); }),
                            "deadlock in block (2, 0, 0)");
        }
        const std::string error = test::errorOf([&] { ptx::tracePlan(m_module, usualPlan("expectTooMuch")); });
        VERIFY_CONTAINS(error, "hopper.cu:");
        VERIFY_CONTAINS(error, "deadlock");
    }

    void whatIsPrintedIsKeptWhenAnAssertionFails()
    {
        const LaunchPlan plan = usualPlan("printAndAssert");
        ptx::Device device(m_module, plan);
        const ptx::Grid grid = device.bind(plan.launches[0]);
        const Progress progress;
        const std::string error = test::errorOf([&] { ptx::Scheduler(grid, nullptr, progress).runRest(1); });
        VERIFY_CONTAINS(error,
                        "an assert() failed: `in[place()] != 500`. Seen in thread (116, 0, 0) of block (3, 0, 0)");
        QCOMPARE(grid.log->takePrinted(), "1:  0.00 text 10000000000%\n129:  0.25 text 10000000000%\n"
                                          "257:  0.50 text 10000000000%\n385:  0.75 text 10000000000%\n");
    }

    /// The PTX ISA's figures, "Swizzling Modes": each 128 bytes have their eight chunks exchanged by the low bits of
    /// their own number. The tile hangs over the tensor's left and lower edges.
    void tilesAreSwizzledAndFilledWithZeros_data()
    {
        QTest::addColumn<int>("swizzle");
        for (const int swizzle : {0, 32, 64, 128}) {
            QTest::addRow("%d", swizzle) << swizzle;
        }
    }

    void tilesAreSwizzledAndFilledWithZeros()
    {
        QFETCH(int, swizzle);
        const int width = swizzle == 0 ? 64 : swizzle / 4;
        const std::string arguments =
            fmt::format("map=i32[100x40]=iota:box={}x{}:swizzle={} x=-4 y=37 out=[256]", width, 256 / width, swizzle);
        QCOMPARE(run(planFor("showTile", 1, arguments), "out"), tabulated(256, [&](int i) {
                     const int element = i ^ 4 * (i / 32 % std::max(1, swizzle / 16));
                     const int x = element % width - 4;
                     const int y = element / width + 37;
                     return x >= 0 && y < 40 ? 100 * y + x : 0;
                 }));
    }

    void tilesAreMulticastStoredAndReducedWithinTheTensor()
    {
        LaunchPlan plan =
            planFor("storeAndAddTile", 2,
                    "from=i32[16x16]=iota:box=16x16:swizzle=64 to=i32[20x30]=iota:box=16x16:swizzle=64 x=8 y=20");
        plan.launches[0].cluster = Dim3{2};
        QCOMPARE(run(plan, "to"), tabulated(600, [](int i) {
                     return i % 20 >= 8 && i / 20 >= 20 ? 2 * ((i / 20 - 20) * 16 + i % 20 - 8) : i;
                 }));
    }

    void aWarpgroupFinishesItsProductsTogether()
    {
        const LaunchPlan plan =
            planFor("multiplyTiles", 1,
                    "a=f16[192x64]:box=64x64:swizzle=128 b=f16[192x8]:box=64x8:swizzle=128 k=192 out=[512]");
        const std::vector<double> a = run(plan, "a");
        const std::vector<double> b = run(plan, "b");
        const std::vector<double> product = run(plan, "out");
        for (std::size_t i = 0; i < product.size(); ++i) {
            double sum = 0;
            for (std::size_t k = 0; k < 192; ++k) {
                sum += a[i / 8 * 192 + k] * b[i % 8 * 192 + k];
            }
            COMPARE_NEAR(product[i], sum, 1e-4);
        }
    }

private:
    LaunchPlan planFor(const std::string& kernel, std::int64_t blocks, std::string_view arguments) const
    {
        LaunchPlan plan{.launches = {{kernel, {blocks}, {128}}}};
        const std::vector<std::string_view> words = split(arguments, " ");
        addArguments(plan, std::vector<std::string>(words.begin(), words.end()),
                     signatureOf(m_module, m_module.kernel(kernel)));
        return plan;
    }

    LaunchPlan usualPlan(const std::string& kernel) const { return planFor(kernel, 4, "[512]=iota out=[512]=zeros"); }

    std::vector<double> run(const LaunchPlan& plan, std::string_view result, unsigned threads = 1) const
    {
        ptx::Device device(m_module, plan);
        device.run(plan.launches[0], threads);
        return device.read(result);
    }

    ptx::Module m_module;
};

QTEST_GUILESS_MAIN(HopperTest)
#include "hopper_test.moc"
