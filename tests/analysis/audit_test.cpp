#include "core/analysis/audit/audit.h"
#include "core/base/text.h"
#include "tests/support/support.h"

#include <set>

using namespace kc;

namespace {

/// 19.5 TFLOP/s at 1,410 MHz, 1,555 GB/s, 40 MiB of L2 and 108 SMs.
const std::string a100 = "NVIDIA A100-SXM4-40GB";

Measurement timed(Microseconds time, const Work& work = {}, const Conditions& conditions = {})
{
    Measurement row{{.gpu = a100, .kernel = {"", "kernel"}, .work = work, .conditions = conditions}};
    row.time = time;
    return row;
}

/// One kernel at sizes that grow fourfold.
std::vector<Measurement> sweep(const std::vector<Microseconds>& times, const Conditions& conditions = {})
{
    std::vector<Measurement> rows;
    for (const Microseconds time : times) {
        const double n = 1e5 * std::pow(4, rows.size());
        rows.push_back(timed(time, {.bytes = n}, conditions));
        rows.back().params = "n=" + formatNumber(n);
    }
    return rows;
}

/// For each row, its findings as "rule:severity".
std::vector<std::string> verdicts(std::vector<Measurement> rows)
{
    Auditor auditor(Catalogue::builtIn());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i].id = static_cast<MeasurementId>(i);
        auditor.add(rows[i]);
    }
    std::vector<std::string> result(rows.size());
    for (const Finding& finding : auditor.finish()) {
        std::string& text = result.at(static_cast<std::size_t>(finding.measurement.value()));
        text.append(text.empty() ? "" : " ").append(finding.rule).append(":").append(nameOf(finding.severity));
    }
    return result;
}

std::string verdict(const Measurement& row)
{
    return verdicts({row}).front();
}

/// The one verdict that all rows share; otherwise all that there are.
std::string commonVerdict(const std::vector<Measurement>& rows)
{
    const std::vector<std::string> all = verdicts(rows);
    const std::set<std::string> distinct(all.begin(), all.end());
    return join(std::vector(distinct.begin(), distinct.end()), " | ");
}

} // namespace

class AuditTest : public QObject {
    Q_OBJECT

private slots:
    void aBareTimeIsSound() { QCOMPARE(verdict(timed(0.5)), ""); }

    void aBlockThatFitsNoSmNeverRan()
    {
        Measurement row = timed(1.4);
        row.launch = {.block = Dim3{32, 32}, .registers = 206};
        QCOMPARE(verdict(row), "cannot-launch:exclude");
        row.launch.registers = 64;
        QCOMPARE(verdict(row), "");
    }

    void nothingBeatsTheArithmeticPeak()
    {
        const Work millisecond{.flopsFp32 = 19.5e9};
        QCOMPARE(verdict(timed(1000, millisecond)), "");
        QCOMPARE(verdict(timed(600, millisecond)), "faster-than-hardware:exclude");
        QCOMPARE(verdict(timed(100, {.flopsTensor = 19.5e9})), "");
    }

    void aGeForceCardMayBoostAboveItsListedClock()
    {
        Measurement row = timed(800, {.flopsFp32 = 13.45e9}); // a millisecond at the listed 1,545 MHz
        row.gpu = "NVIDIA GeForce RTX 2080 Ti";
        QCOMPARE(verdict(row), "");
        row.conditions.clock = 1545;
        QCOMPARE(verdict(row), "faster-than-hardware:exclude");
    }

    void aThrottledRunIsJudgedAtItsOwnClock()
    {
        QCOMPARE(verdict(timed(1800, {.flopsFp32 = 19.5e9}, {.clock = 800})), "");
        QCOMPARE(verdict(timed(1100, {.flopsFp32 = 19.5e9}, {.clock = 800})), "faster-than-hardware:exclude");
    }

    void onlyACacheBeatsDram()
    {
        Measurement cached = timed(8.182, {.bytes = 16777216, .workingSet = 16777216});
        cached.gpu = "NVIDIA GeForce RTX 5090";
        QCOMPARE(verdict(cached), "served-from-cache:note");
        QCOMPARE(verdict(timed(400, {.bytes = 1e9, .workingSet = 1e9})), "faster-than-hardware:exclude");
        QCOMPARE(verdict(timed(400, {.dramBytes = 1e9})), "faster-than-hardware:exclude");
        QCOMPARE(verdict(timed(700, {.bytes = 1e9, .workingSet = 1e9, .dramBytes = 1e9})), "");
    }

    void nothingBeatsL1()
    {
        QCOMPARE(verdict(timed(0.1, {.bytes = 8e6, .workingSet = 8e6})), "faster-than-hardware:exclude");
    }

    void aWideSpreadExcludesAllButAProfilersSummary()
    {
        Measurement row = timed(100, {}, {.timer = Timer::Batch});
        row.launches = 50;
        row.deviation = 19;
        QCOMPARE(verdict(row), "");
        row.deviation = 21;
        QCOMPARE(verdict(row), "unsteady:exclude");
        row.conditions.timer = Timer::Profiler;
        QCOMPARE(verdict(row), "unsteady:warning");
        row.launches.reset();
        QCOMPARE(verdict(row), "unsteady:exclude");
    }

    void aShortTimeBetweenEventsIsWarnedOf()
    {
        QCOMPARE(verdict(timed(6, {}, {.timer = Timer::Events})), "timer-overhead:warning");
        QCOMPARE(verdict(timed(60, {}, {.timer = Timer::Events})), "");
    }

    void twoToolsMayDisagreeOnOneKernel()
    {
        QCOMPARE(commonVerdict({timed(11.15, {}, {.clock = 1095, .cache = CacheState::Cold}),
                                timed(7.0, {}, {.cache = CacheState::Warm})}),
                 "");
    }

    void aTimeThatIgnoresTheSizeIsExcluded()
    {
        QCOMPARE(commonVerdict(sweep({50, 51, 52})), "flat-time:exclude");
        QCOMPARE(commonVerdict(sweep({50, 51})), "");
        QCOMPARE(commonVerdict(sweep({50, 51, 52, 200})), "");
    }

    void overheadsAndAnUnfilledGpuExplainAFlatTime()
    {
        QCOMPARE(commonVerdict(sweep({9, 9, 9})), "");
        QCOMPARE(commonVerdict(sweep({45, 45, 46}, {.timer = Timer::Framework})), "");
        std::vector<Measurement> rows = sweep({50, 51, 52});
        rows.back().launch = {Dim3{108}, Dim3{256}};
        QCOMPARE(commonVerdict(rows), "");
    }

    void byteCountsMustAgreeAcrossGpus()
    {
        std::vector rows{timed(100, {.bytes = 1e6}), timed(100, {.bytes = 2e6}), timed(100)};
        QCOMPARE(commonVerdict(rows), ""); // launches of one trace
        rows[1].gpu = "Tesla T4";
        QCOMPARE(verdicts(rows), (std::vector<std::string>{"bytes-disagree:warning", "bytes-disagree:warning", ""}));
        rows[1].params = "n=2";
        QCOMPARE(commonVerdict(rows), "");
    }

    void unrelatedKernelsWithOneLeastTimeAreOnTheLaunchFloor()
    {
        std::vector rows{timed(8.7), timed(8.9), timed(9.0), timed(9.3), timed(9.6)};
        QCOMPARE(commonVerdict(rows), "");
        for (Measurement& row : rows) {
            row.kernel.name += formatNumber(row.time);
        }
        QCOMPARE(commonVerdict(rows), "launch-floor:note");
        rows.push_back(timed(14));
        QCOMPARE(verdicts(rows).back(), "");
    }

    void threeKernelsMakeAFloorAndTwoDoNot()
    {
        std::vector rows{timed(8.7), timed(8.9), timed(9.0)};
        rows[0].kernel.name = "first";
        QCOMPARE(commonVerdict(rows), "");
        rows[1].kernel.name = "second";
        QCOMPARE(commonVerdict(rows), "launch-floor:note");
    }

    void anImplausibleCalibrationIsWarnedOf()
    {
        Auditor auditor(Catalogue::builtIn());
        auditor.add(Calibration{a100, 1400, {}, "good.json"});
        auditor.add(Calibration{a100, 700, {}, "half.json"});
        const std::vector<Finding> findings = auditor.finish();
        QCOMPARE(findings.size(), 1U);
        VERIFY_CONTAINS(findings[0].reason, "half.json gives a sustained bandwidth of 700 GB/s, 45% of the peak");
    }
};

QTEST_APPLESS_MAIN(AuditTest)
#include "audit_test.moc"
