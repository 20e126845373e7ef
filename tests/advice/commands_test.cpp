#include "core/base/text.h"
#include "core/system/process.h"
#include "core/system/programs.h"
#include "tests/support/json.h"
#include "tests/support/support.h"

#ifdef KERNELCAST_STANDINS
#include "tests/support/standins.h"
#endif

using namespace kc;
using test::Printed;

namespace {

/// Two kernels that cross at n = 10,000 on the L4. On the T4 one of them is always faster.
constexpr std::string_view crossingRuns = R"(gpu,kernel,params,time_us
L4,new,n=1000,100
L4,new,n=100000,1000
L4,"old<1, 2>",n=1000,50
L4,"old<1, 2>",n=100000,2000
T4,new,n=1000,100
T4,new,n=100000,1000
T4,"old<1, 2>",n=1000,101
T4,"old<1, 2>",n=100000,4000
)";

constexpr std::string_view dispatchUser = R"(#include "choice.h"
#include "bilinear.h"
using namespace kernelcast::variants;
static_assert(choose("NVIDIA L4", 10) == Variant::old_1_2 && choose("NVIDIA L4", 9900) == Variant::old_1_2);
static_assert(choose("NVIDIA L4", 10100) == Variant::new_2 && choose("NVIDIA L4", 1e9) == Variant::new_2);
static_assert(choose("Tesla T4", 10) == Variant::new_2 && choose("unheard of", 10) == Variant::new_2);
static_assert(kernelcast::bilinear::choose("NVIDIA H200", 8) == kernelcast::bilinear::Variant::BEST);
)";

/// Copies 65,536 values. With a STRIDE of 33 each lane touches a sector of its own.
constexpr std::string_view tunableCopy = R"(#include "size.h"
static_assert(STRIDE != 2, "no even strides");
__global__ void copy(const float* in, float* out)
{
    const int i = (blockIdx.x * blockDim.x + threadIdx.x) * STRIDE % SIZE;
    out[i] = in[i] + (STRIDE == 5 ? 1 : 0); // a mistake
}
)";

Printed named(const Printed& list, const char* key, const char* name)
{
    for (const Printed& item : list.items()) {
        if (item[key] == name) {
            return item;
        }
    }
    throw std::runtime_error(std::string("nothing is called ") + name);
}

} // namespace

class AdviceCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_scratch.emplace();
        qputenv("XDG_CACHE_HOME", m_scratch->file("cache").c_str());
    }

    void aFamilyIsComparedAtEachSizeOnEachGpu()
    {
        const Printed rows = advise("variant --family matmuls --gpu L4 --gpu H200 --param n=3000,512");
        QCOMPARE(rows.size(), 4);
        QCOMPARE(rows[1]["params"], "n=3000");
        QCOMPARE(rows[1]["best"], "matmul_tiled");
        QCOMPARE(rows[1]["basis"], "predicted");
        QCOMPARE(rows[1]["variants"].size(), 2); // the others compute in another precision
        const auto predicted = [&](const std::string& kernel) {
            return Printed(run("predict --json --gpu L4 --param n=3000 --kernel " + kernel).out)[0]["time_us"].number();
        };
        COMPARE_NEAR(rows[1]["margin"].number(), predicted("matmul_naive") / predicted("matmul_tiled") - 1, 1e-9);
        QCOMPARE(advise("variant --family matmul --any-precision --gpu H200 --param n=4096")[0]["best"],
                 "matmul_tensor");
        VERIFY_CONTAINS(run("advise variant --family folded --gpu L4").out, "predicted, not measured");
    }

    void aFusionSavesALaunchAndItsIntermediate()
    {
        const Printed variants = advise("variant --family winograd --gpu H200 --param n=56")[0]["variants"];
        const Printed separate = named(variants, "kernel", "winograd_separate");
        const Printed fused = named(variants, "kernel", "winograd_fused_input");
        QCOMPARE(separate["launches"], 4);
        QCOMPARE(fused["launches"], 3);
        constexpr double writtenAndRead = 2.0 * 28 * 28 * 16 * 64 * sizeof(float);
        COMPARE_NEAR(separate["bytes"].number() - fused["bytes"].number(), writtenAndRead, 0.02 * writtenAndRead);
        QVERIFY(fused["occupancy"].number() < separate["occupancy"].number());
    }

    /// No measurement says where gather overtakes scatter, so only the rule's side is pinned.
    void paddlesRuleStandsBesideEachScale()
    {
        const Printed rows = advise("variant --family bilinear --gpu H200 --param scale=0.125,2,2.5");
        QCOMPARE(rows[0]["paddle_choice"], "bilinear_scatter");
        QCOMPARE(rows[1]["paddle_choice"], "bilinear_scatter"); // a ratio of exactly 0.5
        QCOMPARE(rows[2]["paddle_choice"], "bilinear_gather");
    }

    void measuredAlternativesGiveAHeaderThatCompiles()
    {
        QCOMPARE(run("import " + m_scratch->write("runs.csv", crossingRuns).string()).status, 0);
        const Printed rows = advise("variant --kernel new --kernel old --gpu L4 --gpu T4 --header " +
                                    m_scratch->file("choice.h").string());
        QCOMPARE(rows[0]["basis"], "measured");
        QCOMPARE(rows[0]["margin"], 1.0);
        QCOMPARE(rows[2]["too_close"], true);
        const Printed scales =
            advise("variant --family bilinear --gpu H200 --header " + m_scratch->file("bilinear.h").string());
        const ProcessResult compiler = runProcess(
            {KERNELCAST_CXX,
             {"-std=c++17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
              "-DBEST=" + scales.items().back()["best"].text(), m_scratch->write("user.cpp", dispatchUser)}});
        QVERIFY2(compiler.status == 0, compiler.err.c_str());
    }

    void aHeaderCompilesWhateverTheNames()
    {
        const std::string runs = "gpu,kernel,params,time_us\n"
                                 "t4,typeid,Rule=1,100\nt4,NULL,Rule=1,200\nt4,typeid,Rule=9,900\nt4,NULL,Rule=9,300\n";
        QCOMPARE(run("import " + m_scratch->write("runs.csv", runs).string()).status, 0);
        advise("variant --kernel typeid --kernel NULL --gpu T4 --header " + m_scratch->file("names.h").string());
        const ProcessResult compiler = runProcess(
            {KERNELCAST_CXX, {"-std=c++17", "-fsyntax-only", m_scratch->write("user.cpp", "#include \"names.h\"")}});
        QVERIFY2(compiler.status == 0, compiler.err.c_str());
    }

    void simulatedRunsAreNeverCalledMeasured()
    {
        QCOMPARE(run("datasets add sample").status, 0);
        const Printed row = advise("variant --kernel sample/matmul_naive --kernel sample/matmul_tiled --gpu T4")[0];
        QCOMPARE(row["basis"], "predicted");
        QCOMPARE(row["simulated"], true);
    }

    void badQuestionsSayWhatToDo_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const QString launch = QString::fromStdString(scaleLaunch());
        QTest::newRow("family") << "variant --family transpos" << 1 << "Did you mean";
        QTest::newRow("one kernel") << "variant --kernel saxpy" << 2 << "two kernels or more";
        QTest::newRow("parameter") << "variant --family matmul --param depth=3" << 1 << "n=4096";
        QTest::newRow("formula") << launch + " --block 32*" << 2 << "cannot be read";
        QTest::newRow("no candidate") << launch + " --block 2048" << 1 << "1024 threads";
        QTest::newRow("restriction") << launch + " --block 32 --where block_x>32" << 2 << "no candidate";
        QTest::newRow("indivisible") << "split --kernel histogram" << 1 << "saxpy";
        QTest::newRow("size") << "split --kernel conv2d --param n=2" << 1 << "from 3";
    }

    void badQuestionsSayWhatToDo()
    {
        QFETCH(QString, command);
        QFETCH(QString, message);
        const test::CommandResult result = run("advise " + command.toStdString());
        QTEST(result.status, "status");
        VERIFY_CONTAINS(result.err, message.toStdString());
    }

    void blocksAreRankedAndTheImpossibleDiscarded()
    {
        const std::string file = m_scratch->file("shortlist.json");
        const Printed advice = advise(
            scaleLaunch() + " --block 2,128,256,512,2048 --smem (block_x==512)*200000 --top 2 --shortlist " + file);
        QCOMPARE(advice["others"][0]["name"], "block=2"); // thirty lanes in each warp are idle
        QCOMPARE(advice["too_close"], true);
        VERIFY_CONTAINS(named(advice["discarded"], "name", "block=512")["reason"].text(), "shared memory");
        QCOMPARE(advice["discarded"].size(), 2);
        const Printed shortlist = Printed(test::readFile(file))["shortlist"];
        QCOMPARE(shortlist.size(), 2);
        QCOMPARE(named(shortlist, "name", "block=128")["config"]["block_size_x"], 128);
        QCOMPARE(named(shortlist, "name", "block=128")["grid"][0], 782);
    }

    void aCandidateThatSkipsWorkIsDoubted()
    {
        std::string command = scaleLaunch() + " --block 128,256";
        command.replace(command.find("--threads 100000"), std::size("--threads 100000") - 1, "--grid 390");
        const Printed shortlist = advise(command)["shortlist"];
        VERIFY_CONTAINS(named(shortlist, "name", "block=128")["warnings"][0].text(), "may skip work");
        QCOMPARE(named(shortlist, "name", "block=256")["warnings"].size(), 0);
    }

    void compilationsAreReusedUntilAHeaderChanges()
    {
        if (!findCudaProgram("nvcc")) {
            QSKIP("nvcc is not installed");
        }
        m_scratch->write("size.h", "#define SIZE 65536\n");
        const std::string command = "launch " + m_scratch->write("copy.cu", tunableCopy).string() +
                                    " --kernel copy --gpu T4 --no-measure --block 128,256 --threads 65536 --arg "
                                    "f32[65536] --arg f32[65536] -D STRIDE=33,1";
        const Printed first = advise(command + ",2");
        QCOMPARE(first["shortlist"][0]["config"]["STRIDE"], 1);
        QCOMPARE(first["shortlist"][2]["config"]["STRIDE"], 33);
        VERIFY_CONTAINS(first["discarded"][0]["reason"].text(), "no even strides");
        QCOMPARE(first["compiled"], 3);
        const Printed again = advise(command);
        QCOMPARE(again["cached"], 2);
        QCOMPARE(again["shortlist"], first["shortlist"]);

        m_scratch->write("size.h", "#define SIZE 65537\n");
        const Printed changed = advise(command);
        QCOMPARE(changed["cached"], 0);
        VERIFY_CONTAINS(changed["discarded"][0]["reason"].text(), "out-of-bounds");
    }

    void splitIsPredictedFromOneProfile()
    {
        const Printed row = advise("split --kernel matmul --param n=2048 --gpu A100-PCIE-40GB")[0];
        constexpr double bytes = 3.0 * 2048 * 2048 * sizeof(float);
        COMPARE_NEAR(row["transfer_us"].number(), bytes / 31'500, 40.0);
        QCOMPARE(row["link"]["measured"], false);
        QVERIFY(row["split_us"].number() <= std::min(row["cpu_us"].number(), row["gpu_us"].number()));

        const auto from = static_cast<int>(row["offload_from_n"].number());
        const auto gain = [&](int n) {
            const Printed at = advise("split --kernel matmul --gpu A100-PCIE-40GB --param n=" + std::to_string(n))[0];
            return at["cpu_us"].number() - at["gpu_us"].number();
        };
        QVERIFY(gain(from) > 0 && gain(from - 1) <= 0);
        const Printed slow = advise("split --kernel matmul --param n=2048 --gpu A100-PCIE-40GB --link 1e-6")[0];
        QCOMPARE(slow["cpu_us"], row["cpu_us"]);
        QCOMPARE(slow["best"], "cpu");
        QVERIFY(slow["offload_from_n"].isNull());
    }

    void onlyTheShortlistIsMeasuredAndAWrongOneDiscarded()
    {
        const auto standIns = standInsFor("xT");
        if (!standIns) {
            QSKIP("the runner was not built");
        }
        m_scratch->write("size.h", "#define SIZE 1024\n");
        const std::string command =
            "launch " + m_scratch->write("copy.cu", tunableCopy).string() +
            " --kernel copy --threads 1024 --arg f32[1024] --arg f32[1024] -D STRIDE=1,3,5 --block 64";
        const Printed advice = advise(command + ",1 --top 3");
        QCOMPARE(advice["gpu"], "Tesla T4");
        QCOMPARE(advice["basis"], "measured");
        QCOMPARE(advice["shortlist"][1]["output_agrees"], true);
        QVERIFY(advice["shortlist"][0]["measured_us"].number() <= advice["shortlist"][1]["measured_us"].number());
        QVERIFY(advice["shortlist"][2]["measured_us"].isNull());
        QCOMPARE(advice["discarded"][0]["name"], "block=64 STRIDE=5");
        VERIFY_CONTAINS(advice["discarded"][0]["reason"].text(), "output differs");

        const Printed tie = advise(command + " --where STRIDE>1");
        QCOMPARE(tie["shortlist"][0]["output_agrees"], false);
        QCOMPARE(tie["shortlist"][1]["output_agrees"], false);
        QCOMPARE(advise(command + " --gpu L4")["basis"], "predicted");
    }

    void aSplitAndARaceAreRunOnTheGpuThatIsHere()
    {
        const auto standIns = standInsFor("T");
        if (!standIns) {
            QSKIP("the runner was not built");
        }
        const std::string command = "split --kernel saxpy --param n=5000 --run ";
        const Printed shared = advise(command + "split --gpu-share 0.4")[0];
        QCOMPARE(shared["gpu"], "Tesla T4");
        QCOMPARE(shared["basis"], "predicted");
        QCOMPARE(shared["run"]["basis"], "measured");
        QCOMPARE(shared["run"]["gpu_rows"], 2048);
        QCOMPARE(advise(command + "race --head-start 600")[0]["run"]["winner"], "gpu");
        QCOMPARE(run("advise " + command + "race --gpu L4").status, 3);
    }

private:
    /// Null in a build without them.
    static std::shared_ptr<void> standInsFor([[maybe_unused]] const char* devices)
    {
#ifdef KERNELCAST_STANDINS
        return std::make_shared<test::StandIns>(test::StandIns::Settings{{ "STANDIN_DEVICES", devices }});
#else
        return {};
#endif
    }

    static std::string scaleLaunch()
    {
        return "launch " + test::sourceFile("tests/ptx/scale.ptx").string() +
               " --kernel scale --gpu T4 --no-measure --threads 100000 --arg f32[100000] --arg f32[100000] --arg "
               "i32=100000";
    }

    test::CommandResult run(const std::string& line) const
    {
        const std::vector<std::string_view> words = split(line, " ");
        return m_scratch->kernelcast({words.begin(), words.end()});
    }

    Printed advise(const std::string& line) const
    {
        const test::CommandResult result = run("--json advise " + line);
        return result.status == 0 ? Printed(result.out) : throw std::runtime_error(result.err);
    }

    std::optional<test::Scratch> m_scratch;
};

QTEST_GUILESS_MAIN(AdviceCommandsTest)
#include "commands_test.moc"
