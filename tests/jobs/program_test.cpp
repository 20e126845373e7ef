#include "core/jobs/data/import/import.h"
#include "core/jobs/data/programs.h"
#include "core/jobs/predict/predict.h"
#include "core/jobs/predict/program.h"
#include "core/jobs/predict/ranking.h"
#include "tests/support/json.h"
#include "tests/support/support.h"

using namespace kc;
using namespace kc::test;

namespace {

const std::string a100 = "NVIDIA A100-SXM4-40GB";

/// 100 + 300 + 10 × 60 = 1,000 µs. "wide" needs more shared memory than a T4's 64 KiB.
const std::string appRun = "kernel,params,time_us,launches,grid,block,smem_bytes,dram_bytes\n"
                           "scale,n=1,100,,65536,256,0,1e8\n"
                           "wide,n=1,60,10,1024,128,100000,1e6\n"
                           "scale,n=1,300,,65536,256,0,1e8\n";

void importRun(const Scratch& scratch, Workspace& workspace, const std::string& program, const std::string& table)
{
    importFiles(workspace, std::array{scratch.write(program + ".csv", table)}, {a100, program});
}

} // namespace

class ProgramTest : public QObject {
    Q_OBJECT

private slots:
    void kernelsComeByShareAndEachLaunchKeepsItsWeight()
    {
        const Scratch scratch;
        Workspace workspace(scratch.workspace());
        importRun(scratch, workspace, "app", appRun);
        std::vector<Microseconds> times;
        const Projection projection = projectProgram(
            workspace, {.gpus = {"l40s"}, .onLaunch = [&](const Prediction& prediction, double launches) {
                            times.push_back(prediction.estimate.value().time * launches);
                        }});
        QCOMPARE(projection.launches, 12.0);
        QCOMPARE(projection.kernels.at(0).kernel.name, "wide");
        QCOMPARE(projection.kernels.at(0).share, 0.6);
        QCOMPARE(times.size(), 3U);
        QCOMPARE(times[2], 3 * times[0]);

        const Estimate total = projection.totals.at(0).estimate.value();
        QCOMPARE(total.time, times[0] + times[1] + times[2]);
        QVERIFY(total.low < total.time && total.time < total.high);
    }

    void onItsOwnGpuAProgramTakesItsMeasuredTime()
    {
        const Scratch scratch;
        Workspace workspace(scratch.workspace());
        importRun(scratch, workspace, "app", appRun);
        COMPARE_NEAR(projectProgram(workspace, {.gpus = {a100}}).totals.at(0).estimate.value().time, 1000.0, 1.0);
    }

    void unansweredLaunchesAreCountedAndTheirTotalComesLast()
    {
        const Scratch scratch;
        Workspace workspace(scratch.workspace());
        importRun(scratch, workspace, "app", appRun);
        const ProgramTotal t4 = projectProgram(workspace, {.gpus = {"t4", "rtx 3050"}}).totals.at(1);
        QCOMPARE(t4.gpu, "Tesla T4");
        QCOMPARE(t4.answered, 2.0);
        QCOMPARE(t4.unanswered, 10.0);
        QCOMPARE(t4.unansweredShare, 0.6);
        VERIFY_CONTAINS(t4.reason, "shared memory");
    }

    void aSecondProfileOfAProgramIsNotAddedToTheFirst()
    {
        const Scratch scratch;
        Workspace workspace(scratch.workspace());
        importRun(scratch, workspace, "app", appRun);
        importRun(scratch, workspace, "other", "kernel,time_us\nk,5\n");
        QCOMPARE(projectProgram(workspace, {.gpus = {a100}}).program, "other");
        importRun(scratch, workspace, "app",
                  "gpu,kernel,params,time_us\nT4,scale,n=1,900\nT4,scale,n=1,900\n,scale,n=1,200\n");
        const Projection projection = projectProgram(workspace, {.gpus = {a100}});
        QCOMPARE(projection.gpu, "Tesla T4");
        QCOMPARE(projection.measured, 1800.0);
        QCOMPARE(listPrograms(workspace), (std::vector<std::string>{"app", "other"}));
        VERIFY_CONTAINS(errorOf([&] { projectProgram(workspace, {"othre"}); }), "app, other");
    }

    void aComparisonMatchesKernelsByName()
    {
        const Scratch scratch;
        Workspace workspace(scratch.workspace());
        importRun(scratch, workspace, "before", "kernel,time_us\nkept,400\ndropped,100\n");
        importRun(scratch, workspace, "after", "kernel,time_us\nkept,200\nadded,50\n");
        const ProgramComparison comparison = comparePrograms(projectProgram(workspace, {"before", {a100}}),
                                                             projectProgram(workspace, {"after", {a100}}), a100);
        COMPARE_NEAR(comparison.totals.at(0).speedup().value(), 2.0, 0.01);
        QCOMPARE(comparison.kernels.at(0).name, "kept");
        QVERIFY(comparison.kernels.at(1).name == "dropped" && !comparison.kernels[1].after);
        QVERIFY(comparison.kernels.at(2).name == "added" && !comparison.kernels[2].before);
    }

    void aKernelIsGivenNoLimitThatItsCountsDoNotShow()
    {
        const Scratch scratch;
        Workspace workspace(scratch.workspace());
        importRun(scratch, workspace, "app",
                  "kernel,time_us,flops_fp16,dram_bytes\nh16816gemm,900,0,1e9\ncopy,800,0,1e9\ntraced,700,,\n");
        const Projection projection = projectProgram(workspace, {.gpus = {"l40s"}});
        QVERIFY(projection.totals.at(0).boundByKernel ==
                (std::vector<std::optional<Resource>>{std::nullopt, Resource::Dram, std::nullopt}));
        VERIFY_CONTAINS(projection.warnings.at(0), "Tensor work not collected");
        VERIFY_CONTAINS(projection.warnings.at(1), "29% of the time have no counts");
    }

    void oneKernelUnderTwoProfilersStaysTwoMeasurements()
    {
        const Scratch scratch;
        Workspace workspace(scratch.workspace());
        const std::array files{sourceFile("tests/formats/files/ncu.txt"),
                               sourceFile("tests/formats/files/nsys_trace.csv")};
        importFiles(workspace, files, {a100, "app"});
        const auto measuredWith = [&](const Conditions& conditions) {
            const Case fill{.kernel = {"app", "void unnamed>::fill<float, 4>(T1 *, int)"}, .conditions = conditions};
            return rankGpus(workspace, ModelKind::Physical, fill, resolveGpus(workspace, std::array{a100}))
                .at(0)
                .measured;
        };
        QCOMPARE(measuredWith({.clock = 800, .cache = CacheState::Cold}), 11.15);
        QCOMPARE(measuredWith({.cache = CacheState::Warm}), 7.0);
    }

    void importThenPredictIsAllItTakes()
    {
        const Scratch scratch;
        QCOMPARE(scratch.kernelcast({"predict"}).status, 1);
        QCOMPARE(scratch.kernelcast({"import", sourceFile("tests/formats/files/nsys_trace.csv")}).status, 0);
        VERIFY_CONTAINS(scratch.kernelcast({"predict", "--gpu", "l4"}).out, "nsys_trace: 2 launches of 2 kernels");

        const std::string out = scratch.kernelcast({"predict", "--gpu", "l4", "--gpu", "a10", "--json"}).out;
        const Printed json(out);
        QCOMPARE(json["predictions"].size(), 4);
        QCOMPARE(json["totals"].size(), 2);
        QVERIFY(json["totals"][0]["time_us"].number() < json["totals"][1]["time_us"].number());
        QCOMPARE(scratch.kernelcast({"predict", "--program", "nsys_trace", "--flops", "1"}).status, 2);
    }
};

QTEST_GUILESS_MAIN(ProgramTest)
#include "program_test.moc"
