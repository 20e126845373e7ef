// Machine instructions from a listing, against counts made on paper.

#include "core/source/machine_code.h"
#include "tests/support/support.h"

using namespace kc;

namespace {

/// Four warps enter, go round the loop ten times each, and leave.
MachineCode codeOf(const std::string& kernel, bool listed = true)
{
    Trace trace;
    trace.kernel = kernel;
    trace.executions = {{10, 4}, {20, 40}, {30, 4}};
    return machineCodeOf(trace, {"ptxas info    : Function properties for idle\n"
                                 "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
                                 "ptxas info    : Function properties for mean\n"
                                 "    8 bytes stack frame, 4 bytes spill stores, 8 bytes spill loads\n",
                                 listed ? test::readFile(test::sourceFile("tests/fuzz/seeds/listing.txt")) : ""});
}

} // namespace

class MachineCodeTest : public QObject {
    Q_OBJECT

private slots:
    void aLoopUnrolledTwiceRunsHalfAsOften()
    {
        const Per<Pipe> issues = codeOf("mean").issues.value();
        QCOMPARE(issues[Pipe::Fp32], 40);
        QCOMPARE(issues[Pipe::LoadStore], 40 + 4);
        QCOMPARE(issues[Pipe::Control], 2 * 4 + 20 + 2 * 4);
    }

    void aCallCostsItsRoutine() { QCOMPARE(codeOf("mean").issues.value()[Pipe::Integer], 4 + 20 + 3 * 4); }

    void theEndlessBranchBehindAKernelNeverRuns() { QCOMPARE(codeOf("idle").issues.value()[Pipe::Control], 4); }

    void spillsAreEachKernelsOwn()
    {
        QCOMPARE(codeOf("idle").spillLoads, 0);
        QCOMPARE(codeOf("mean").spillLoads, 8);
        QCOMPARE(codeOf("mean").spillStores, 4);
        QCOMPARE(codeOf("mean").spillIssues, 4);
    }

    void withoutAListingSpillsRunAsOftenAsTheMeanLine()
    {
        const MachineCode code = codeOf("mean", false);
        QVERIFY(!code.issues);
        QCOMPARE(code.spillIssues, 3 * (4 + 40) / 2);
    }
};

QTEST_APPLESS_MAIN(MachineCodeTest)
#include "machine_code_test.moc"
