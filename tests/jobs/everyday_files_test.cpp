// Files as people really have them, through the program: each gives the right rows, or a message that names the cause.

#include "core/base/text.h"
#include "tests/support/json.h"
#include "tests/support/support.h"

#include <QProcess>

using namespace kc;
using namespace kc::test;

namespace {

std::string caseText(const std::string& name)
{
    return readFile(sourceFile("tests/jobs/cases/" + name));
}

CommandResult importOnT4(const Scratch& scratch, const std::string& text, std::vector<std::string> options = {})
{
    options.insert(options.begin(), {"import", scratch.write("file", text), "--gpu", "t4"});
    return scratch.kernelcast(options);
}

/// "kernel [params] time xlaunches; " for each row.
std::string storedRows(const Scratch& scratch)
{
    std::string rows;
    for (const Printed& row : Printed(scratch.kernelcast({"list", "measurements", "--json"}).out).items()) {
        rows += row["kernel"].text();
        rows += row["params"].isNull() || row["params"].text().empty() ? " " : " [" + row["params"].text() + "] ";
        rows += formatNumber(row["time_us"].number());
        rows += row["launches"].isNull() ? "; " : " x" + formatNumber(row["launches"].number()) + "; ";
    }
    return rows;
}

const std::string nsysHeader = "Start (ns),Duration (ns),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Name\n";

const std::string ncuTextWithGroupedNanoseconds = R"(  blend (64, 1, 1)x(256, 1, 1), Context 1, Stream 7
    gpu__time_duration.sum   ns   48.320
)";

const std::string nsysWithThreeTables = R"(Processing [app.sqlite] with [cuda_api_sum.py]...

 Time (%)  Total Time (ns)  Num Calls  Avg (ns)      Name
 --------  ---------------  ---------  --------  ----------
    100.0            9,000          1   9,000.0  cudaMalloc

Time (%)  Total Time (ns)  Instances  Avg (ns)        Name
 --------  ---------------  ---------  --------  ---------------
    100.0            7,500          3   2,500.0  void tile<int,…

 Time (%)  Total Time (ns)  Count  Avg (ns)       Operation
 --------  ---------------  -----  --------  ------------------
    100.0            4,000      1   4,000.0  [CUDA memcpy HtoD]
)";

const std::string nvprofWithRanges = R"(==7== Profiling result:
Time(%)      Time     Calls       Avg       Min       Max  Name
100.00%  2.50000s         2  1.25000s  1.00000s  1.50000s  slow(int)
==7== API calls:
Time(%)      Time     Calls       Avg       Min       Max  Name
100.00%     640ns         1     640ns     640ns     640ns  cudaFree
==7== NVTX result:
            Type  Time(%)      Time     Calls       Avg       Min       Max  Name
 GPU activities:  100.00%  2.50000s         2  1.25000s  1.00000s  1.50000s  slow(int)
)";

const std::string interruptedTuning = R"({"device_name": "Tesla T4", "kernel_name": "k", "problem_size": [64, 32],
"tune_params_keys": ["tile"], "cache": {
"1": {"tile": 1, "time": 1e20},
"2": {"tile": 2, "time": 0.5},
)";

const std::string repeatedBenchmarks = R"({"context": {}, "benchmarks": [
{"run_name": "F/a/n:8/repeats:2", "run_type": "iteration", "real_time": 2000, "cpu_time": 1, "time_unit": "ns"},
{"run_name": "F/a/n:8/repeats:2", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 9, "time_unit": "ns"},
{"run_name": "b", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 3, "time_unit": "ms"},
{"run_name": "b", "run_type": "aggregate", "aggregate_name": "stddev", "real_time": 1, "time_unit": "ms"},
{"run_name": "c", "run_type": "iteration", "error_occurred": true, "real_time": 5, "time_unit": "us"}]})";

const std::string ncuRawHeader = "ID,Kernel Name,gpu__time_duration.sum,launch__registers_per_thread\n,,us,\n";
const std::string nvbenchHeader = "Benchmark,Device Name,Skipped,GPU Time (sec)";

const std::string ncuWindowExport = R"csv(ID,0
Function Name,blend
Demangled Name,"blend(float *, int)"
Grid Size,"   64,    2,    1"
Block Size,"128,1,1"
gpu__time_duration.sum [msecond],"1,25"
smsp__inst_executed.sum [inst],"1.024 {4}"
)csv";

std::string withText(const std::string& text, const char* from, const char* to)
{
    return QByteArray::fromStdString(text).replace(from, to).toStdString();
}

void addFile(const char* name, const std::string& text, const char* rows, const char* message = "")
{
    QTest::newRow(name) << QByteArray::fromStdString(text) << QByteArray(rows) << QByteArray(message);
}

void addCase(const char* file, const char* rows, const char* message = "")
{
    addFile(file, caseText(file), rows, message);
}

} // namespace

class EverydayFilesTest : public QObject {
    Q_OBJECT

private slots:
    void givesItsRowsOrTheCause_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QByteArray>("rows"); // none where the file is refused
        QTest::addColumn<QByteArray>("message");

        addCase("note_row.csv",
                "a [grid=4096 block=256] 100; b [grid=4096 block=256] 200; c [grid=4096 block=256] 300; ");
        addFile("note with commas", nsysHeader + "first, second, third\n1,2000,4,1,1,32,1,1,a\n",
                "a [grid=4 block=32] 2; ");
        addFile("indented note", nsysHeader + ",,,,,,,,note\n1,2000,4,1,1,32,1,1,a\n", "a [grid=4 block=32] 2; ");
        addFile("total of a trace", nsysHeader + "1,2000,4,1,1,32,1,1,a\nTotal,2000,4,1,1,32,1,1,\n",
                "a [grid=4 block=32] 2; ", "row of totals");

        addFile("note as wide as the table", nsysHeader + "a,b,c,d,e,f,g,h,i\n1,2000,4,1,1,32,1,1,a\n",
                "a [grid=4 block=32] 2; ");
        addFile("launch without a grid", nsysHeader + "1,2000,4,1,1,32,1,1,a\n9,500,,,,,,,b\n",
                "a [grid=4 block=32] 2; ", "left out 1 row");
        addFile("cut trace", nsysHeader + "1,2000,4,1,1,32,1,1,a\n9,50", "a [grid=4 block=32] 2; ",
                "file:3: left out a row that is cut short");
        addFile("reworded headings", "Duration (Ns),Grd X,Grd Y,Grd Z,Blk X,Blk Y,Blk Z,Name\n2000 ns,4,1,1,32,1,1,a\n",
                "a [grid=4 block=32] 2; ");
        addFile("note among ncu's launches", ncuRawHeader + "0,a,5,16\nwarm,,,\n1,b,6,16\n", "a 5; b 6; ");
        addFile("cut launch of ncu", ncuRawHeader + "0,a,5\n1,b,6,16\n", "b 6; ", "file:3: left out a row");
        addFile("note among ncu's metrics",
                "ID,Kernel Name,Metric Name,Metric Unit,Metric Value\n0,a,Grid Size,,4\nnote,,,,\n0,a,Block "
                "Size,,32\n0,a,Duration,us,5\n",
                "a [grid=4 block=32] 5; ");
        addFile(
            "launch of a new category",
            R"({"traceEvents": [{"ph": "X", "cat": "KERNEL", "name": "a", "dur": 5, "args": {"registers per thread": 8}}]})",
            "a 5; ");

        addCase("ncu-gui-transposed.csv",
                "blend_rows [grid=4096 block=256] 48.32; sum_rows [grid=4096 block=256] 512.06; ");
        addFile("ncu's window in German", ncuWindowExport, "blend(float *, int) [grid=64x2 block=128] 1250; ");
        addFile("ncu's summary page",
                "ID,Function Name,Duration [us],Grid Size,Block Size [block]\n0,a,7.5,\"8, 1, 1\",\"32, 4, 1\"\n",
                "a [grid=8 block=32x4] 7.5; ");

        addCase("enc_cp1251.csv", "ÿäðî 100; ", "--encoding");
        addFile("Windows-1252", "kernel,Time (\xB5s)\ncr\xE8me,5\n", "crème 5; ", "read as Windows-1252");

        addCase("ncu-dot-thousands.csv", "", "--decimal");
        addFile("grouped ns in nsys", nsysHeader + "1,48.320,4,1,1,32,1,1,a\n", "", "--decimal");
        addFile("grouped ns in text", ncuTextWithGroupedNanoseconds, "", "--decimal");
        addCase("ncu-mixed-marks.txt", "blend_rows(float *, int) 2000; blend_rows(float *, int) 2012.345 x1; ");
        addCase("torch-decimal-comma.json", "blend_rows [grid=1024 block=128] 40.5; ");
        addCase("grid_comma.csv", "", "128x128");
        addFile("grouped grid", "kernel,grid,time_us\na,\"65,536\",5\n", "a 5; ");

        addCase("size_column.csv", "a [n=1000] 100; a [n=100000] 10000; ");
        addFile("grouped sizes", "kernel;Batch size;N;time_us\na;8;1.024;5\n", "a [batch_size=8 n=1024] 5; ");
        addFile("size with an exponent", "kernel,n,time_us\na,1.000e3,5\n", "a [n=1000] 5; ");

        addFile("sorted with its header", "a,1\nb,2\nkernel,time_us\nz,3\n", "z 3; ", "left out 2 rows above");
        addFile("below another table", "step,loss\n1,0.5\n\nkernel,time_us\nz,3\n", "z 3; ");
        addFile("total", "kernel,time_us\nk,1\nj,2\nTotal,3\n\n", "k 1; j 2; ", "left out the last row");
        addFile("sum with a GPU", "gpu,kernel,time_us\nt4,k,1\nt4,j,2\nt4,sum,3\n", "k 1; j 2; ", "left out");
        addFile("kernel called sum", "kernel,time_us\nk,1\nj,2\nsum,7\n", "k 1; j 2; sum 7; ");
        addFile("Sum in the middle", "kernel,time_us\nk,1\nSum,1\nj,2\n", "k 1; Sum 1; j 2; ");

        addCase("nsys-stats-table.txt", "blend_rows(float *, int) 400 x10; sum_rows(float *, int) 50 x20; ");
        addFile("nsys with other tables", nsysWithThreeTables, "void tile<int,… 2.5 x3; ", "cut long names");
        addCase("nvprof-summary.txt", "blend_rows(float*, int) 400 x10; ");
        addFile("nsys with an empty line", withText(caseText("nsys-stats-table.txt"), "int)\n ", "int)\n\n "),
                "blend_rows(float *, int) 400 x10; sum_rows(float *, int) 50 x20; ");
        addFile("cut nsys", caseText("nsys-stats-table.txt") + "      0.1    5,000",
                "blend_rows(float *, int) 400 x10; sum_rows(float *, int) 50 x20; ", "cut short");
        addFile("nvprof from a web page", withText(caseText("nvprof-summary.txt"), " ", "\u00A0"),
                "blend_rows(float*, int) 400 x10; ");
        addFile("cut nvprof", withText(caseText("nvprof-summary.txt"), "499.00us  501.00us  [CUDA memcpy HtoD]", ""),
                "blend_rows(float*, int) 400 x10; ", "cut short");
        addFile("nvprof with ranges", nvprofWithRanges, "slow(int) 1250000 x2; ");
        addCase("kernel-tuner-cache.json",
                "blend_rows [problem_size=1048576 block_size_x=128] 31; "
                "blend_rows [problem_size=1048576 block_size_x=256] 29; ",
                "left out 1 configuration");
        addFile("interrupted tuning", interruptedTuning, "k [problem_size=64x32 tile=2] 500; ", "left out 1");
        addCase("google-benchmark.json", "blend_rows [arg0=1024] 31; ");
        addFile("NaN in a benchmark", withText(caseText("google-benchmark.json"), "40.0", "NaN"),
                "blend_rows [arg0=1024] 31; ");
        addFile("NVBench with totals", nvbenchHeader + "\na,T4,No,1e-6\nTotal,,,1e-6\n", "a 1; ", "row of totals");
        addFile("NVBench with remarks", nvbenchHeader + ",Remarks\na,T4,No,1e-6,checked\n", "a 1; ", "\"Remarks\"");
        addFile("NVBench's later axis alone", nvbenchHeader + ",N\na,T4,No,1e-6,1\na,T4,No,2e-6,2\n",
                "a [N=1] 1; a [N=2] 2; ");
        addFile("repeated benchmarks", repeatedBenchmarks, "F.a [n=8] 2; b 3000; ", "left out 1 run");
    }

    void givesItsRowsOrTheCause()
    {
        QFETCH(QByteArray, text);
        QFETCH(QByteArray, rows);
        QFETCH(QByteArray, message);
        const Scratch scratch;
        const CommandResult result = importOnT4(scratch, text.toStdString());
        QVERIFY2(result.status == (rows.isEmpty() ? 1 : 0), result.err.c_str());
        QCOMPARE(storedRows(scratch), rows.toStdString());
        QVERIFY2(message.isEmpty() ? result.err.empty() : result.err.find(message.constData()) != std::string::npos,
                 result.err.c_str());
    }

    void theDecimalOptionSettlesGroupedNanoseconds()
    {
        const Scratch scratch;
        const std::string file = scratch.write("file", caseText("ncu-dot-thousands.csv"));
        QCOMPARE(scratch.kernelcast({"import", file, "--gpu", "a10", "--decimal", "comma"}).status, 0);
        VERIFY_CONTAINS(storedRows(scratch), "] 48.32; ");
    }

    void theEncodingOptionGivesTheRightNames()
    {
        const Scratch scratch;
        QCOMPARE(importOnT4(scratch, caseText("enc_cp1251.csv"), {"--encoding", "no such"}).status, 2);
        QCOMPARE(importOnT4(scratch, caseText("enc_cp1251.csv"), {"--encoding", "cp1251"}).err, "");
        QCOMPARE(importOnT4(scratch, caseText("enc_shift_jis.csv"), {"--encoding", "Shift_JIS"}).err, "");
        QCOMPARE(storedRows(scratch), "ядро 100; 行列積 100; ");
    }

    void exportWritesNoEscapesToATerminal()
    {
        const Scratch scratch;
        importOnT4(scratch, caseText("esc.json"));
        QProcess terminal;
        const std::string command =
            R"("$KERNELCAST_BINARY" export 2>/dev/null --workspace )" + scratch.workspace().string();
        terminal.start("script", {"--quiet", "--command", command.c_str(), "/dev/null"});
        QVERIFY(terminal.waitForFinished());
        const std::string shown = terminal.readAllStandardOutput().toStdString();
        VERIFY_CONTAINS(shown, "RED");
        QCOMPARE(shown.find_first_of("\x1b\a"), std::string::npos);
    }

    void commasBetweenParametersAreNotPartOfThem()
    {
        const Scratch scratch;
        importOnT4(scratch, caseText("params_comma.csv"));
        const CommandResult result = scratch.kernelcast(
            {"predict", "--kernel", "a", "--param", "n=2000", "--param", "m=10", "--gpu", "t4", "--json"});
        QCOMPARE(Printed(result.out)[0]["measured_us"].number(), 200.0);
    }

    void aFileThatIsThereUnderAnotherGpuSaysSo()
    {
        const Scratch scratch;
        importOnT4(scratch, caseText("nogpu.csv"));
        QCOMPARE(importOnT4(scratch, caseText("nogpu.csv")).err, "");
        const CommandResult again = scratch.kernelcast({"import", scratch.file("file"), "--gpu", "l4"});
        VERIFY_CONTAINS(again.err, "Tesla T4");
        VERIFY_CONTAINS(again.err, "kernelcast remove import 1");
    }

    void messagesCarryNoTerminalEscapes()
    {
        const Scratch scratch;
        importOnT4(scratch, caseText("esc.json"));
        const std::string message = scratch.kernelcast({"predict", "--kernel", "a[31mRED]0;title"}).err;
        VERIFY_CONTAINS(message, "Did you mean");
        QCOMPARE(message.find_first_of("\x1b\a"), std::string::npos);
    }

    void aJobCompletesThoughItsWarningsCannotBeWritten()
    {
        for (const std::string redirection : {"2>&-", "2>/dev/full"}) {
            const Scratch scratch;
            const std::string script = R"("$KERNELCAST_BINARY" --workspace "$0" import "$1" >/dev/null )" + redirection;
            const std::string file = scratch.write("file", "gpu,kernel,time_us,remark\nt4,k,5,unknown column\n");
            QCOMPARE(QProcess::execute("sh", {"-c", script.c_str(), scratch.workspace().c_str(), file.c_str()}), 0);
            QCOMPARE(storedRows(scratch), "k 5; ");
        }
    }
};

QTEST_GUILESS_MAIN(EverydayFilesTest)
#include "everyday_files_test.moc"
