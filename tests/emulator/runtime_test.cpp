#include "tests/support/support.h"

#include <QTest>

using namespace kc;

namespace {

/// Gives all that it printed in `out`.
test::CommandResult runScene(const std::string& program, const std::string& scene, const std::string& gpu)
{
    test::CommandResult run = test::Scratch().kernelcast(
        {"emulate", "--exact", "--gpu", gpu, "--", std::filesystem::absolute(program), scene});
    run.out += run.err;
    return run;
}

const std::string a100 = "A100-SXM4-40GB";

} // namespace

class RuntimeTest : public QObject {
    Q_OBJECT

private slots:
    void programsPassTheirOwnChecks_data()
    {
        QTest::addColumn<std::string>("program");
        QTest::addColumn<std::string>("scene");
        QTest::addColumn<std::string>("gpu");
        for (const char* const scene : {"memory", "boxes", "symbols", "launches", "faults", "threads", "timers",
                                        "capture", "nodes", "textures"}) {
            QTest::newRow(scene) << std::string("calls") << std::string(scene) << a100;
            QTest::addRow("%s, with AddressSanitizer", scene) << std::string("sanitized") << std::string(scene) << a100;
        }
        QTest::newRow("algorithms") << std::string("algorithms") << std::string("algorithms") << a100;
        for (const char* const scene : {"files", "defaultStream", "clusters", "tensorMaps"}) {
            QTest::newRow(scene) << std::string("linked") << std::string(scene) << std::string("h100 pcie");
        }
    }

    void programsPassTheirOwnChecks()
    {
        QFETCH(const std::string, program);
        QFETCH(const std::string, scene);
        QFETCH(const std::string, gpu);
        const test::CommandResult run = runScene(program, scene, gpu);
        VERIFY_CONTAINS(run.out, "all checks passed");
        QVERIFY2(run.out.find("Sanitizer") == std::string::npos, run.out.c_str());
    }

    void aCallThatIsLackingFailsAndIsNamed()
    {
        const test::CommandResult run = runScene("calls", "lacking", a100);
        VERIFY_CONTAINS(run.out, "all checks passed");
        VERIFY_CONTAINS(run.out, "cudaIpcGetMemHandle");
    }

    void ptxForALaterGpuFailsWithBothNames()
    {
        const test::CommandResult run = runScene("linked", "tooNew", a100);
        VERIFY_CONTAINS(run.out, "all checks passed");
        VERIFY_CONTAINS(run.out, "compute_90, which NVIDIA A100");
    }

    void aProgramThatIsBuiltWronglyIsToldTheFlags()
    {
        for (const auto& [program, flags] :
             {std::pair("static_runtime", "-cudart shared"), std::pair("machine_code", "code=compute_80")}) {
            const test::CommandResult run = runScene(program, "", a100);
            QVERIFY(run.status != 0);
            VERIFY_CONTAINS(run.out, flags);
        }
    }
};

QTEST_GUILESS_MAIN(RuntimeTest)
#include "runtime_test.moc"
