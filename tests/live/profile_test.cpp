// The real command and the real tracer, on the stand-in driver and CUPTI.

#include "tests/live/stage.h"
#include "tests/support/json.h"

#include <QLibrary>
#include <QProcess>

#include <csignal>
#include <sstream>

using namespace kc;
using test::CommandResult;
using test::Printed;
using test::Stage;

namespace {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Words wordsOf(const std::string& text)
{
    std::istringstream in(text);
    return {std::istream_iterator<std::string>(in), {}};
}

struct Profiled : CommandResult {
    Printed operator[](const char* key) const { return Printed(out)[key]; }
};

Profiled profile(const Stage& stage, const std::string& steps, const Words& options = {})
{
    return {stage.kernelcast(Words{"profile", "--json", "--gpu", "h200"} + options + Words{"--", Stage::app()} +
                             wordsOf(steps))};
}

/// `profile`, running beside the test.
class Running : public QProcess {
public:
    Running(const Stage& stage, const Words& arguments)
    {
        QStringList words;
        for (const std::string& word :
             Words{"--workspace", stage.workspace(), "profile", "--gpu", "h200"} + arguments) {
            words << QString::fromStdString(word);
        }
        start(qEnvironmentVariable("KERNELCAST_BINARY"), words);
    }

    bool says(const char* text)
    {
        return QTest::qWaitFor([&] { return (m_said += readAllStandardError()).contains(text); }, 30'000);
    }

    Profiled result()
    {
        waitForFinished(60'000);
        return {{exitCode(), readAllStandardOutput().toStdString(), (m_said + readAllStandardError()).toStdString()}};
    }

private:
    QByteArray m_said;
};

} // namespace

class ProfileTest : public QObject {
    Q_OBJECT

private slots:
    void everyLaunchIsSavedAndProjected_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<int>("cuda");
        QTest::newRow("CUDA 13's records") << "" << 13;
        QTest::newRow("CUDA 12's, where 13 is too new") << "old-driver" << 12;
    }

    void everyLaunchIsSavedAndProjected()
    {
        QFETCH(QString, fault);
        QFETCH(int, cuda);
        Stage stage;
        stage.set("STANDIN_CUPTI_FAULT", fault.toStdString());
        stage.set("STANDIN_CUPTI_LOG", stage.file("truth"));
        stage.set("STANDIN_NOISE", "0.1");
        const Profiled run = profile(stage, "scale 4 3000 fill 3 2 scale 1 1"); // more than one buffer holds
        QVERIFY2(run.status == 0, run.err.c_str());

        std::vector<double> truth;
        std::istringstream log(test::readFile(stage.file("truth")));
        int version = 0;
        std::string symbol;
        for (double nanoseconds = 0; log >> version >> symbol >> nanoseconds;) {
            truth.push_back(nanoseconds / 1e3);
        }
        QCOMPARE(version, cuda);
        QCOMPARE(truth.size(), 3003U);
        const double total = std::reduce(truth.begin(), truth.end());
        truth.resize(3000);
        const double mean = std::reduce(truth.begin(), truth.end()) / 3000;
        double squares = 0;
        for (const double time : truth) {
            squares += (time - mean) * (time - mean);
        }

        QCOMPARE(run["launches"], 3003);
        QCOMPARE(run["gpus"], QJsonArray{"Tesla T4"});
        COMPARE_NEAR(run["measured_us"].number(), total, 1e-6);
        QCOMPARE(run["kernels"].size(), 3);
        const Printed scale = run["kernels"][0];
        QCOMPARE(scale["kernel"], "scale(float*, int)");
        QCOMPARE(scale["launches"], 3000);
        COMPARE_NEAR(scale["time_us"].number(), mean, 1e-9);
        QVERIFY(squares > 0);
        COMPARE_NEAR(scale["std_us"].number(), std::sqrt(squares / 2999), 1e-6);
        COMPARE_NEAR(scale["share"].number(), 3000 * mean / total, 1e-9);
        const Printed fill = run["kernels"][1];
        QCOMPARE(fill["kernel"], "void lib::fill<float, 4>(float*, int)");
        QCOMPARE(fill["grid"], (QJsonArray{3, 2, 1}));
        QCOMPARE(fill["block"], (QJsonArray{8, 4, 1}));
        QCOMPARE(fill["smem_bytes"], 512 + 256);
        QVERIFY(run["totals"][0]["time_us"].number() > 0);
        QVERIFY(std::filesystem::is_empty(stage.file("tmp")));

        const Profiled later{stage.kernelcast({"predict", "--json", "--program", "cuda_app", "--gpu", "h200"})};
        QCOMPARE(later["launches"], 3003);
        QCOMPARE(later["totals"], run["totals"]);
    }

    void streamsArgumentsAndStatusPassThrough()
    {
        const Stage stage;
        const Words odd{"$HOME `id`; *", "", "[a,b]", "--help", "--", "++", "größe \"x\""};
        Words arguments{"--", Stage::app(), "scale", "1", "1", "repeat", "complain", "oh dear"};
        std::string expected = "typed\n";
        for (const std::string& word : odd) {
            arguments = arguments + Words{"say", word};
            expected += word + "\n";
        }
        Running plain(stage, arguments + Words{"exit", "42"});
        plain.write("typed\n");
        plain.closeWriteChannel();
        const Profiled run = plain.result();
        QCOMPARE(run.status, 42);
        QVERIFY2(run.out.starts_with(expected), run.out.c_str());
        VERIFY_CONTAINS(run.out, "Saved as cuda_app: 1 launch");
        VERIFY_CONTAINS(run.err, "oh dear\n");

        const CommandResult latin = stage.kernelcast(
            {"profile", "--", "sh", "-c",
             R"(x=$(printf '\351'); "$KERNELCAST_BINARY" --workspace "$0" profile -- echo "$x")", stage.workspace()});
        QCOMPARE(latin.out, "\xe9\n");

        const Profiled json = profile(stage, "say hello scale 1 1 exit 7");
        QCOMPARE(json.status, 7);
        QCOMPARE(json["status"], 7);
        QCOMPARE(json["program"], "cuda_app-2");
        VERIFY_CONTAINS(json.err, "hello\n");
    }

    void kernelsShowWhileItRunsAndOutlastItsEnd_data()
    {
        QTest::addColumn<int>("signal");
        QTest::addColumn<int>("status");
        QTest::newRow("Ctrl-C") << SIGINT << 128 + SIGINT;
        QTest::newRow("time limit") << SIGTERM << 128 + SIGINT;
        QTest::newRow("crash") << 0 << 128 + SIGKILL;
    }

    void kernelsShowWhileItRunsAndOutlastItsEnd()
    {
        QFETCH(int, signal);
        QFETCH(int, status);
        const Stage stage;
        Running running(stage, {"--json", "--", Stage::app(), "scale", "4", "5", "await", stage.file("go"), "kill"});
        QVERIFY(running.says("scale<<<4, 32>>>"));
        if (signal == 0) {
            stage.write("go", "");
        } else {
            ::kill(static_cast<pid_t>(running.processId()), signal);
        }
        const Profiled run = running.result();
        QCOMPARE(run.status, status);
        QCOMPARE(run["stopped"], signal != 0);
        QVERIFY(run["launches"].number() > 0);
        VERIFY_CONTAINS(run.err, "last launches may be missing");
        QCOMPARE(Printed(stage.kernelcast({"list", "measurements", "--json"}).out)[0]["launches"], run["launches"]);
    }

    void stopEndsWhatAScriptStarted()
    {
        const Stage stage;
        const std::filesystem::path pid = stage.file("pid");
        Running running(stage,
                        {"--", "sh", "-c", R"("$0" scale 4 5 await never & echo $! >"$1"; wait)", Stage::app(), pid});
        QVERIFY(running.says("scale<<<"));
        const std::filesystem::path program = "/proc/" + wordsOf(test::readFile(pid)).at(0) + "/exe";
        QVERIFY(std::filesystem::exists(program));
        ::kill(static_cast<pid_t>(running.processId()), SIGINT);
        const Profiled run = running.result();
        VERIFY_CONTAINS(run.out, "until it was stopped");
        QTRY_VERIFY(!std::filesystem::exists(program));
    }

    void processesAndGpusAreToldApart()
    {
        Stage stage;
        stage.set("STANDIN_DEVICES", "TvT");
        // The second process numbers kernels and devices otherwise than the first; the fork must not repeat records.
        const Profiled run{stage.kernelcast({"profile", "--json", "--gpu", "h200", "--program", "job", "--", "sh", "-c",
                                             R"("$0" scale 4 10 fork device 1 scale 4 5 device 2 scale 4 20 &
                STANDIN_DEVICES=vT "$0" fill 1 2 device 1 scale 4 100; wait)",
                                             Stage::app()})};
        QVERIFY2(run.status == 0, run.err.c_str());
        QCOMPARE(run["processes"], 2);
        std::map<QString, int> launches;
        for (const Printed& row : run["kernels"].items()) {
            launches[QString::fromStdString(row["gpu"].text().substr(6, 1) + row["kernel"].text().substr(0, 5))] =
                static_cast<int>(row["launches"].number());
        }
        QCOMPARE(launches, (std::map<QString, int>{{"Tscale", 130}, {"Vscale", 5}, {"Vvoid ", 2}}));
        QCOMPARE(run["totals"][0]["answered"], 137);
        VERIFY_CONTAINS(run["warnings"][0].text(), "2 kinds of GPU");
    }

    void lostLaunchesAreReported_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<int>("launches");
        QTest::addColumn<QString>("warning");
        QTest::newRow("dropped") << "drop" << 6 << "dropped 2 records";
        QTest::newRow("running at exit") << "unfinished" << 7 << "Left out 1 record without a time";
        QTest::newRow("none lost to a reset") << "reset" << 8 << "";
        QTest::newRow("CUPTI gives up") << "fatal" << 3 << "Launches are missing. CUPTI failed";
    }

    void lostLaunchesAreReported()
    {
        QFETCH(QString, fault);
        QFETCH(int, launches);
        QFETCH(QString, warning);
        Stage stage;
        stage.set("STANDIN_CUPTI_FAULT", fault.toStdString());
        const Profiled run = profile(stage, "scale 1 8");
        QCOMPARE(run["launches"], launches);
        QCOMPARE(run["dropped"], fault == "drop" ? 2 : 0);
        QCOMPARE(run.err.find("warning: ") == std::string::npos, warning.isEmpty());
        VERIFY_CONTAINS(run.err, warning.toStdString());
        VERIFY_CONTAINS(run["warnings"][0].text(), warning.toStdString());
    }

    void oneFailedFlushLosesNothing()
    {
        Stage stage;
        stage.set("STANDIN_CUPTI_FAULT", "one-flush");
        stage.set("STANDIN_CUPTI_LOG", stage.file("log"));
        const Profiled run = profile(stage, "scale 1 4 await " + stage.file("log.failed").string() + " scale 1 4");
        QCOMPARE(run["launches"], 8);
        QCOMPARE(run.err.find("warning: "), std::string::npos);
    }

    void anEmptyCaptureSaysWhy_data()
    {
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QString>("steps");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("subscriber") << "STANDIN_CUPTI_FAULT=subscriber" << "scale 1 1" << 1
                                    << "already has a subscriber";
        QTest::newRow("privileges") << "STANDIN_CUPTI_FAULT=privileges" << "scale 1 1" << 1 << "does not let you trace";
        QTest::newRow("no CUPTI") << "KERNELCAST_CUPTI=absent.so" << "scale 1 1" << 3 << "CUPTI, NVIDIA's tracing";
        QTest::newRow("no device") << "STANDIN_DEVICES=" << "scale 1 1" << 3 << "finds no GPU";
        QTest::newRow("no kernel") << "STANDIN_DEVICES=T" << "device 0" << 1 << "It started CUDA";
        QTest::newRow("no CUDA") << "STANDIN_DEVICES=T" << "exit 5" << 5 << "Check that it uses CUDA";
    }

    void anEmptyCaptureSaysWhy()
    {
        QFETCH(QString, setting);
        QFETCH(QString, steps);
        QFETCH(int, status);
        QFETCH(QString, message);
        Stage stage;
        stage.set(setting.section('=', 0, 0).toUtf8(), setting.section('=', 1).toStdString());
        const Profiled run = profile(stage, steps.toStdString() + " say finished");
        QCOMPARE(run.status, status);
        QCOMPARE(run.out, "");
        VERIFY_CONTAINS(run.err, message.toStdString());
        if (setting.contains("CUPTI")) {
            VERIFY_CONTAINS(run.err, "finished\n");
        }
        VERIFY_CONTAINS(stage.kernelcast({"predict"}).err, "No program is imported");
    }

    void whatIsNotInstalledIsNamed()
    {
        Stage stage;
        if (!QLibrary("libcuda.so.1").load()) {
            stage.set("LD_LIBRARY_PATH", "");
            const Profiled run = profile(stage, "scale 1 1");
            QCOMPARE(run.status, 3);
            VERIFY_CONTAINS(run.err, "driver is not installed");
        }
        stage.set("PATH", stage.file("tmp"));
        stage.set("CUDA_HOME", "");
        stage.set("CUDA_PATH", "");
        if (!std::filesystem::exists("/usr/local/cuda/bin/ncu") && !std::filesystem::exists("/opt/cuda/bin/ncu")) {
            const Profiled run = profile(stage, "scale 1 1", {"--counters"});
            QCOMPARE(run.status, 3);
            VERIFY_CONTAINS(run.err, "Counters need Nsight Compute");
        }
        stage.set("KERNELCAST_COMPANIONS", stage.file("tmp"));
        const Profiled run = profile(stage, "scale 1 1");
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.err, "libkernelcast-tracer.so");
    }

    void aWrongRequestRunsNothing()
    {
        const Stage stage;
        const Profiled run = profile(stage, "say started", {"--gpu", "h2000"});
        QCOMPARE(run.status, 1);
        QVERIFY(run.err.find("started") == std::string::npos);
        QCOMPARE(profile(stage, "say started", {"--launch-count", "5"}).status, 2);
        QCOMPARE(stage.kernelcast({"profile"}).status, 2);
        const CommandResult unshelled = stage.kernelcast({"profile", "--", "echo started"});
        QCOMPARE(unshelled.status, 1);
        VERIFY_CONTAINS(unshelled.err, "no shell");
    }

    void countersPlaceKernelsOnTheRoofline()
    {
        Stage stage;
        stage.installNcu();
        const Profiled run = profile(stage, "say hello exit 4", {"--counters"});
        QVERIFY2(run.status == 4, run.err.c_str());
        VERIFY_CONTAINS(run.err, "hello\n");
        QCOMPARE(run["launches"], 3);
        // An L4's datasheet gives 300 GB/s and 30.3 TFLOP/s.
        const Printed gemm = run["kernels"][0];
        QCOMPARE(gemm["flops_per_byte"], 200);
        COMPARE_NEAR(gemm["roof_share"].number(), 4e9 / 400e-6 / 30.3e12, 0.005);
        const Printed axpy = run["kernels"][1];
        QCOMPARE(axpy["launches"], 2);
        QCOMPARE(axpy["gbps"], 150);
        COMPARE_NEAR(axpy["roof_share"].number(), 0.5, 0.005);

        // The metrics that are asked for leave nothing unknown that the models read.
        const Printed saved = Printed(stage.kernelcast({"list", "measurements", "--json"}).out)[0];
        for (const char* column : {"regs", "smem_bytes", "flops_fp64", "flops_fp16", "flops_tensor", "instructions",
                                   "atomics", "l2_bytes", "l1_bytes", "global_sectors", "shared_wavefronts",
                                   "l1_hit_rate", "l2_hit_rate", "ipc", "stall_long_scoreboard", "clock_mhz"}) {
            QVERIFY2(!saved[column].isNull() && saved[column].number() >= 0, column);
        }

        const Profiled first = profile(stage, "", {"--counters", "--launch-count", "2"});
        QCOMPARE(first["launches"], 2);
        VERIFY_CONTAINS(first.err, "Counting ended after launch 2");

        stage.set("STANDIN_NCU_FAULT", "permission");
        const Profiled refused = profile(stage, "", {"--counters"});
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.err, "Profile without counters, which needs no rights");
    }

    void countersAreTakenOnAChipThatLacksSome()
    {
        for (const auto& [family, column] :
             {std::pair("dram__", "dram_bytes"), {"sm__ops_path_tensor", "flops_tensor"}}) {
            Stage stage;
            stage.installNcu();
            stage.set("STANDIN_NCU_LACKS", family);
            QCOMPARE(profile(stage, "", {"--counters"})["launches"], 3);
            QVERIFY(Printed(stage.kernelcast({"list", "measurements", "--json"}).out)[0][column].isNull());
        }
    }

    void aTraceTakenByHandImports()
    {
        Stage stage;
        stage.set("CUDA_INJECTION64_PATH", qgetenv("KERNELCAST_COMPANIONS").toStdString() + "/libkernelcast-tracer.so");
        stage.set("KERNELCAST_TRACE_DIR", stage.file("tmp"));
        QCOMPARE(QProcess::execute(QString::fromStdString(Stage::app()), {"scale", "4", "6"}), 0);
        const std::string trace = test::readFile(std::filesystem::directory_iterator(stage.file("tmp"))->path());
        const std::string cut = trace.substr(0, trace.find(";\n", trace.find("launches")) - 1);

        const CommandResult imported = stage.kernelcast({"import", stage.write("app.trace", cut + trace + trace)});
        QVERIFY2(imported.status == 0, imported.err.c_str());
        VERIFY_CONTAINS(imported.err, "1 line of the trace, cut short");
        QCOMPARE(Printed(stage.kernelcast({"predict", "--json", "--program", "app", "--gpu", "h200"}).out)["launches"],
                 12);
    }

    void aCaptureThatCannotBeSavedIsKept()
    {
        const Stage stage;
        const CommandResult run =
            stage.kernelcast({"profile", "--", "sh", "-c",
                              R"("$0" scale 4 6 && sed -i /^device/d "$KERNELCAST_TRACE_DIR"/*)", Stage::app()});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.err, "does not name its GPU");
        const std::size_t start = run.err.find(stage.file("tmp"), run.err.find("kernelcast import"));
        const std::string kept = run.err.substr(start, run.err.find('`', start) - start);
        QCOMPARE(Printed(stage.kernelcast({"import", "--json", kept, "--gpu", "t4"}).out)["imported"], 1);
    }
};

QTEST_GUILESS_MAIN(ProfileTest)
#include "profile_test.moc"
