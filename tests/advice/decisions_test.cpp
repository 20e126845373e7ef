#include "core/analysis/advice/candidates.h"
#include "core/analysis/advice/choice.h"
#include "core/analysis/advice/formula.h"
#include "core/analysis/advice/ranking.h"
#include "core/analysis/advice/size_sweep.h"
#include "core/analysis/advice/split.h"
#include "core/hardware/catalogue.h"
#include "core/present/advice/choice.h"
#include "core/present/advice/placement.h"
#include "kernels/suite/cpu/divisible.h"
#include "tests/support/support.h"

#include <random>

using namespace kc;

namespace {

/// With the wide interval of a prediction from source.
Alternative taking(std::string name, std::optional<Microseconds> time, std::optional<Microseconds> measured = {})
{
    Alternative alternative{std::move(name),
                            {.subject = {}, .reason = time ? "" : "It cannot launch.", .measured = measured}};
    if (time) {
        alternative.prediction.estimate = Estimate{*time, *time / 2, *time * 2};
    }
    return alternative;
}

/// One cell of a CPU kernel's result, from its definition.
double definedCell(std::string_view kernel, const cpu::Buffers& buffers, cpu::Index n, cpu::Index cell)
{
    const auto [a, b] = buffers.inputs;
    if (kernel == "saxpy") {
        return double{buffers.alpha} * a[cell] + b[cell];
    }
    const cpu::Index side = kernel == "conv2d_3x3" ? 3 : 7;
    double sum = 0;
    for (cpu::Index k = 0; kernel == "matmul_tiled" && k < n; ++k) {
        sum += double{a[cell / n * n + k]} * b[k * n + cell % n];
    }
    for (cpu::Index k = 0; kernel != "matmul_tiled" && cell % n + side <= n && k < side * side; ++k) {
        sum += double{a[cell + k / side * n + k % side]} * b[k];
    }
    return sum;
}

Prediction timed(const std::string& gpu, Microseconds time)
{
    return {.subject = {.gpu = gpu}, .estimate = Estimate{time, time, time}};
}

} // namespace

class DecisionsTest : public QObject {
    Q_OBJECT

private slots:
    void marginIsTheRunnerUpsExtraTime()
    {
        const Choice choice =
            chooseAmong({taking("none", {}), taking("slow", 30), taking("fast", 10), taking("next", 15)});
        QCOMPARE(choice.best()->name, "fast");
        QCOMPARE(choice.margin, 0.5);
        QCOMPARE(choice.ranking.back().name, "none");
        QCOMPARE(describeVerdict(choice), "fast should be 1.50× as fast as next (predicted, not measured)");
    }

    void aLeadThatMeasurementsSettleIsTooCloseToPredict()
    {
        const Choice predicted = chooseAmong({taking("a", 10), taking("b", 11), taking("c", 12), taking("d", 13)});
        QCOMPARE(predicted.contenders, 3U);
        VERIFY_CONTAINS(describeVerdict(predicted), "Too close to call");
        const Choice measured = chooseAmong({taking("a", 10, 22), taking("b", 11, 20)});
        QCOMPARE(describeVerdict(measured), "b is 1.10× as fast as a (measured)");
        QVERIFY(chooseAmong({taking("a", 10, 20.2), taking("b", 30, 20)}).tooClose());
    }

    void aMeasuredTimeIsNeverSetAgainstAPredictedOne()
    {
        const Choice choice = chooseAmong({taking("a", 10, 100), taking("b", 20)});
        QVERIFY(!choice.measured);
        QCOMPARE(choice.margin, 1.0);
    }

    void withoutTwoTimesThereIsNoMargin()
    {
        QVERIFY(!chooseAmong({taking("a", 10), taking("b", {})}).margin);
        const Choice none = chooseAmong({taking("a", {})});
        QVERIFY(!none.best());
        QCOMPARE(none.reason, "It cannot launch.");
    }

    void crossoverIsWhereThePowerLawsMeet()
    {
        const std::vector<double> sizes{1, 10, 1000};
        std::vector<Choice> choices;
        choices.reserve(sizes.size());
        for (const double n : sizes) {
            choices.push_back(chooseAmong({taking("linear", 50 * n), taking("square", n * n)}));
        }
        const std::vector<Crossover> crossovers = findCrossovers(sizes, choices);
        QCOMPARE(crossovers.size(), 1U);
        COMPARE_NEAR(crossovers[0].size, 50.0, 1e-9);
        QCOMPARE(crossovers[0].above, "linear");
    }

    void formulasFollowC()
    {
        const FormulaValues values{{"T", 4}, {"TILE", 16}, {"block_x", 48}};
        QCOMPARE(evaluateFormula("1 + 2*TILE - T - 3", values), 26.0);
        QCOMPARE(evaluateFormula("block_x%TILE==0 && (T>4 || T<=4)", values), 1.0);
        QCOMPARE(evaluateShape("TILExTx2", values), (Dim3{16, 4, 2}));
        QCOMPARE(evaluateShape("100/block_xx7/25*25", values), (Dim3{3, 7}));
        for (const char* const wrong : {"", "TIL", "(1", "2*", "1x1x1x1", "nan"}) {
            QVERIFY_THROWS_EXCEPTION(UsageError, evaluateShape(wrong, values));
        }
        VERIFY_CONTAINS(test::errorOf([&] { evaluateShape("1/0", values); }), "too large");
    }

    void everyCombinationIsACandidateUnlessRestricted()
    {
        const std::vector<Candidate> candidates = candidatesIn({.defines = {"FAST", "W=1,3", "B=32,64"},
                                                                .blocks = {"BxB", "8"},
                                                                .threads = "1000/W",
                                                                .smemBytes = "4*block_x",
                                                                .restrictions = {"block_y>1 || B==32"}});
        QCOMPARE(candidates.size(), 6U);
        QCOMPARE(candidates[3].name, "block=32x32 W=3 B=32");
        QCOMPARE(candidates[3].defines, (std::vector<std::string>{"FAST", "W=3", "B=32"}));
        QCOMPARE(candidates[3].grid, Dim3{11});
        QCOMPARE(candidates[3].dynamicSmemBytes, 128);
        VERIFY_CONTAINS(candidates[2].discarded, "1024 threads");
    }

    void cpuTimesFollowTheProfile()
    {
        const CpuProfile profile{.points = {{100, 1}, {400, 16}}};
        COMPARE_NEAR(profile.timeFor(200), 4.0, 1e-9);
        QCOMPARE(profile.timeFor(800), 32.0);
        QCOMPARE(profile.timeFor(0), 0.0);
    }

    void bestSplitEndsBothSidesTogether()
    {
        // The CPU takes 3 µs a row. The GPU takes 200 µs to start and 1 µs a row, half of it in copies.
        const CpuProfile cpu{.points = {{1000, 3000}}};
        const HostLink link{.toDevice = 1, .toHost = 2, .latency = 30};
        Offload offload{1000, 1000, 10, 100'000, 250, 500, 3, 510, 10};
        const Sharing sharing = shareBest(offload, cpu, link);
        QCOMPARE(sharing.cpuAlone, 3000.0);
        QCOMPARE(sharing.gpuAlone, 1200.0);
        QCOMPARE(sharing.transfers, 690.0);
        QCOMPARE(sharing.gpuRows, 700.0);
        COMPARE_NEAR(sharing.split, 900.0, 1e-6);
        offload.sentAlways = 1e7;
        QCOMPARE(shareBest(offload, cpu, link).gpuRows, 0.0);
    }

    void breakEvenIsWhereItPaysForGood()
    {
        QCOMPARE(breakEven(1, 1e6, [](double n) { return n < 5 || n >= 777; }), 777.0);
        QCOMPARE(breakEven(3, 1e6, [](double) { return true; }), 3.0);
        QVERIFY(!breakEven(1, 1e6, [](double n) { return n < 5; }));
    }

    void aLinkIsCalledMeasuredOnlyIfItWas()
    {
        Gpu gpu = Catalogue::builtIn().resolve("A100-PCIE-40GB");
        QCOMPARE(describeLink(linkOf(gpu)), "31.5 GB/s, the datasheet rate of PCIe 4.0 x16, not measured");
        gpu.calibration = Calibration{.gpu = gpu.name, .toDevice = 24, .toHost = 26, .copyLatency = 4};
        QVERIFY(linkOf(gpu).measured);
        QCOMPARE(linkOf(gpu).toHost, 26.0);
    }

    void cpuKernelsComputeTheirRowsAndNoOthers()
    {
        std::mt19937 random; // the default seed
        for (const cpu::Divisible& kernel : cpu::divisibles()) {
            for (const cpu::Index n :
                 {kernel.leastN, cpu::Index{37}, cpu::Index{kernel.dimensions == 1 ? 900'001 : 333}}) {
                const cpu::Division division = kernel.divide(n);
                const cpu::Range rows{division.rows / 5, division.rows - division.rows / 7};
                std::vector<float> a(static_cast<std::size_t>(n * division.output.perRow + 49));
                std::ranges::generate(a, [&] { return std::generate_canonical<float, 24>(random) - 0.5F; });
                const std::vector<float> b(a.rbegin(), a.rend());
                std::vector<float> out(a.size());
                const cpu::Buffers buffers{{a.data(), b.data()}, out.data(), 3};
                QVERIFY(cpu::computeRows(kernel, division, buffers, rows, 3));
                const cpu::Range cells = division.output.elementsFor(rows);
                double worst = 0;
                for (cpu::Index cell = 0; const float value : out) {
                    const bool inside = cell >= cells.begin && cell < cells.end;
                    worst =
                        std::max(worst, std::abs(value - (inside ? definedCell(kernel.name, buffers, n, cell) : 0)));
                    ++cell;
                }
                COMPARE_NEAR(worst, 0.0, 1e-4);
            }
        }
    }

    void aStoppedCpuKernelSaysSo()
    {
        const std::vector<float> ones(100, 1);
        std::vector<float> out(100);
        std::stop_source stop;
        stop.request_stop();
        const cpu::Divisible& saxpy = cpu::divisibleNamed("saxpy");
        QVERIFY(!cpu::computeRows(saxpy, saxpy.divide(100), {{ones.data(), ones.data()}, out.data()}, {0, 100}, 2,
                                  stop.get_token()));
        QCOMPARE(out[0], 0.0F);
    }

    void rankingGivesSpeedupAndCost()
    {
        const std::vector<Prediction> predictions{
            timed("slow", 7200), {.subject = {.gpu = "none"}}, timed("fast", 1800)};
        const std::vector<RankedPrediction> ranking = rank(predictions, "", {{"fast", 3}});
        QCOMPARE(ranking[0].speedup, 4);
        QCOMPARE(ranking[0].costPerMillion, 1.5); // a million launches of 1.8 ms take half an hour
        QCOMPARE(ranking[2].subject.gpu, "none");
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
};

QTEST_GUILESS_MAIN(DecisionsTest)
#include "decisions_test.moc"
