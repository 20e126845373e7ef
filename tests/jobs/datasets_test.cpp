#include "core/formats/datasets/hecbench.h"
#include "core/hardware/gpu_json.h"
#include "core/jobs/data/datasets.h"
#include "core/jobs/data/gpus.h"
#include "core/store/findings.h"
#include "core/store/measurements.h"
#include "tests/support/support.h"

#include <map>

using namespace kc;

class DataSetsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { m_workspace.emplace(m_scratch.file(QTest::currentTestFunction())); }

    void hecbenchJoinsTimesToUniqueCudaCounters()
    {
        Input times("times", "source,device,kernel_symbol,SP_FLOP,DP_FLOP,bytes_total,xtime_ns\n"
                             "a,A10,_Z5scalePf,10,20,3000,4500\n"
                             "a,A10,_Z5scalePd,0,0,3000,4500\n"
                             "a,A10,_Z5twicev,0,0,3000,4500\n"
                             "a,H100,_Z5scalePf,0,0,3000,4500\n");
        Input counters("counters",
                       "source,Kernel Name,device,model_type,Grid Size,Block Size,regs_per_thread,smem_per_block,"
                       "thread_inst_per_thread,l1_bytes_per_thread_inst,l2_hit_pct,barrier_stall_ratio\n"
                       "a,_Z5scalePf,A10,cuda,\"(4, 2, 1)\",\"(64, 1, 1)\",24.0,1068.0,10,0.5,104,1.5\n"
                       "a,_Z5scalePd,A10,cuda,1,32,16,1024,1,,,\n"
                       "a,_Z5twicev,A10,cuda,1,32,16,1024,1,,,\n"
                       "a,_Z5twicev,A10,cuda,2,32,16,1024,1,,,\n"
                       "a,_Z5scalePf,H100,omp,1,32,16,1024,1,,,\n");
        const ImportSource source{{.file = "times"}, [&](Sink& sink, auto&) { readHecbench(times, counters, sink); }};
        QCOMPARE(importSources(*m_workspace, std::array{source}).imported, 2U);

        const std::vector<Measurement> rows = loadMeasurements(*m_workspace);
        const Case expected{
            "NVIDIA A10",
            {"a", "scale"},
            "grid=4x2 block=64",
            {Dim3{4, 2}, Dim3{64}, 24, 44},
            {.flopsFp32 = 10, .flopsFp64 = 20, .instructions = 5120, .dramBytes = 3000, .l1Bytes = 2560},
            {885, {}, CacheState::Cold, Timer::Profiler}};
        QVERIFY(static_cast<const Case&>(rows[0]) == expected);
        QVERIFY(rows[0].time == 4.5 && rows[0].counters == (Counters{{}, 1, {}, {{"barrier", 1.5}}}));
        QCOMPARE(rows[1].kernel.name, "scale#2");
    }

    void neusightOperatorsGetTheirAlgorithmsWork()
    {
        const std::array files{
            m_scratch.write("products.csv",
                            "OPName,Latency,Device,B,M,N,K\nbmm,0.5,Tesla T4,2,3,5,7\nlinear,1,Tesla T4,2,3,5,7\n"),
            m_scratch.write("others.csv", "OPName,Latency,Device,B,H\nadd,1,Tesla T4,2,10\nrelu,1,Tesla T4,2,10\n")};
        importFiles(*m_workspace, files);
        const std::vector<Measurement> rows = loadMeasurements(*m_workspace);
        QCOMPARE(rows.size(), 4U);
        QVERIFY(rows[0].kernel.path() == "neusight/bmm" && rows[0].params == "b=2 m=3 n=5 k=7" && rows[0].time == 500);
        QVERIFY(rows[0].work == (Work{.flopsFp32 = 420, .bytes = 568, .workingSet = 568}));
        QVERIFY(rows[0].conditions == (Conditions{.cache = CacheState::Warm, .timer = Timer::Framework}));
        QVERIFY(rows[1].work.bytes == 428 && rows[2].work.bytes == 240 && rows[3].work.bytes == 160);
    }

    void aCopyThatIsNotThePublishedOneIsRefused()
    {
        const auto fault = [this](const std::string& name) {
            return test::errorOf([&] { addDataSet(*m_workspace, {name, m_scratch.file("copy")}); });
        };
        VERIFY_CONTAINS(fault("studdy"), R"(Did you mean "study"?)");
        VERIFY_CONTAINS(fault("study"), "gpu_metrics.json: the file is missing");
        m_scratch.write("copy/predict-kernel-perf/data/gpu_metrics.json", "[]");
        VERIFY_CONTAINS(fault("study"), "gpu_metrics.json: the file is cut short");
        QVERIFY(listImports(*m_workspace).empty());
    }

    void theAuditFindsTheStudysKnownFaults()
    {
        SKIP_WITHOUT_REFERENCE_FILES();
        QCOMPARE(add("study").imported, 243U);
        QCOMPARE(countMeasurements(*m_workspace, {.soundOnly = true}), 182U);
        QCOMPARE(findings("flat-time", "NVIDIA GeForce GTX TITAN X"), 50);
        QCOMPARE(findings("cannot-launch"), 4);
        QCOMPARE(findings("unsteady"), 7);
        QCOMPARE(findings("bytes-disagree"), 56);
        QCOMPARE(findings("launch-floor"), 13 + 7); // the TITAN V has seven runs of about 4 µs
        QCOMPARE(findings("launch-floor", "NVIDIA GeForce RTX 4070"), 13);
        QCOMPARE(findings("implausible-calibration"), 4);
    }

    void theStudyCalibratesItsGpusAndLeavesTheirDatasheets()
    {
        SKIP_WITHOUT_REFERENCE_FILES();
        add("study");
        const Gpu gpu = catalogueOf(*m_workspace).resolve("2080 ti");
        QCOMPARE(gpu.calibration.value().bandwidth, 541.11);
        QCOMPARE(formatGpu(gpu), formatGpu(Catalogue::builtIn().resolve("2080 ti")));
    }

    void filesImportedEarlierJoinTheirSet()
    {
        SKIP_WITHOUT_REFERENCE_FILES();
        importFiles(*m_workspace,
                    std::array{test::referenceFile("datasets/study/predict-kernel-perf/data/runs_4070_final.csv")});
        QVERIFY(!listDataSets(*m_workspace).front().added);
        QCOMPARE(add("study").imported, 183U);
        QVERIFY(listDataSets(*m_workspace).front().added);
        QCOMPARE(add("study").imported, 0U);
    }

    void everyImpossibleTimeOfTheDraftIsExcluded()
    {
        SKIP_WITHOUT_REFERENCE_FILES();
        importFiles(*m_workspace,
                    std::array{test::referenceFile("datasets/study-draft/gpu-perf/data/runs_2080ti_final.csv")});
        QCOMPARE(findings("faster-than-hardware"), 15);
        QCOMPARE(findings("cannot-launch"), 1); // it states no work at all
        QCOMPARE(countMeasurements(*m_workspace, {.soundOnly = true}), 0U);
    }

    void hecbenchHas712KernelsOnAllFourGpus()
    {
        SKIP_WITHOUT_REFERENCE_FILES();
        const std::size_t imported = add("hecbench").imported;
        std::map<std::pair<KernelId, std::string>, int> gpus;
        for (const Measurement& row : loadMeasurements(*m_workspace)) {
            ++gpus[{row.kernel, row.params}];
        }
        QCOMPARE(std::ranges::count_if(gpus, [](const auto& launch) { return launch.second == 4; }), 712);
        QVERIFY(countMeasurements(*m_workspace, {.soundOnly = true}) * 100 > imported * 99);
    }

    void neusightIsSound()
    {
        SKIP_WITHOUT_REFERENCE_FILES();
        QCOMPARE(add("neusight").imported, 158'441U); // the files' lines, less their headers
        QVERIFY(countMeasurements(*m_workspace, {.soundOnly = true}) > 158'441U * 99 / 100);
    }

private:
    ImportSummary add(const std::string& name)
    {
        return addDataSet(*m_workspace, {name, test::referenceFile("datasets/" + name)});
    }

    std::ptrdiff_t findings(std::string_view rule, std::string_view gpu = {})
    {
        return std::ranges::count_if(loadFindings(*m_workspace), [&](const Finding& finding) {
            return finding.rule == rule && (gpu.empty() || finding.gpu == gpu);
        });
    }

    test::Scratch m_scratch;
    std::optional<Workspace> m_workspace;
};

QTEST_GUILESS_MAIN(DataSetsTest)
#include "datasets_test.moc"
