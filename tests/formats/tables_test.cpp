#include "core/formats/formats.h"
#include "core/formats/io/limits.h"
#include "core/formats/table/measurement_table.h"
#include "core/formats/table/preview.h"
#include "tests/support/collecting_sink.h"
#include "tests/support/support.h"

#include <zlib.h>

using namespace kc;
using namespace kc::test;

namespace {

const std::string cleanTable = "gpu,kernel,time_us,grid,bytes,l2_hit_rate\n"
                               "T4,größe,1234.5,4096,1048576,0.25\n"
                               "L4,\"a, b\",12.3,64x64,,\n";

std::vector<Measurement> cleanRows()
{
    std::vector<Measurement> rows(2);
    static_cast<Case&>(rows[0]) = {"T4", {"", "größe"}, "", {.grid = Dim3{4096}}, {.bytes = 1048576}};
    rows[0].time = 1234.5;
    rows[0].counters.l2HitRate = 0.25;
    static_cast<Case&>(rows[1]) = {"L4", {"", "a, b"}, "", {.grid = Dim3{64, 64}}};
    rows[1].time = 12.3;
    return rows;
}

std::string replaced(const std::string& text, const char* from, const char* to)
{
    return QByteArray::fromStdString(text).replace(from, to).toStdString();
}

std::string utf16(const std::string& text, bool bigEndian)
{
    std::string bytes;
    for (const QChar letter : QString::fromStdString(text)) {
        bytes += static_cast<char>(bigEndian ? letter.row() : letter.cell());
        bytes += static_cast<char>(bigEndian ? letter.cell() : letter.row());
    }
    return bytes;
}

std::string gzipped(const std::string& text)
{
    const Scratch scratch;
    gzFile file = gzopen(scratch.file("packed").c_str(), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return readFile(scratch.file("packed"));
}

std::string repeated(const std::string& text, std::size_t times)
{
    return QByteArray::fromStdString(text).repeated(static_cast<qsizetype>(times)).toStdString();
}

void addTextRow(const char* name, const std::string& content, const char* message = "")
{
    QTest::newRow(name) << QByteArray::fromStdString(content) << QByteArray(message);
}

} // namespace

class TablesTest : public QObject {
    Q_OBJECT

private slots:
    void aTableAsPeopleSaveItGivesTheCleanRows_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QByteArray>("message");
        const auto with = [](const char* from, const char* to) { return replaced(cleanTable, from, to); };
        addTextRow("clean", cleanTable);
        addTextRow("CRLF", with("\n", "\r\n"));
        addTextRow("CR", with("\n", "\r"));
        addTextRow("no last line end", cleanTable.substr(0, cleanTable.size() - 1));
        addTextRow("BOM", "\uFEFF" + cleanTable);
        addTextRow("UTF-16", utf16("\uFEFF" + cleanTable, false));
        addTextRow("UTF-16 big-endian without a BOM", utf16(cleanTable, true));
        addTextRow("Windows-1252", with("öß", "\xF6\xDF"));
        addTextRow("units in cells", with("12.3", "12.3 µs"));
        addTextRow("full-width brackets", with("time_us", "time （us）"));
        addTextRow("totals under the GPUs", cleanTable + "Total,,1246.8,,,\n");
        addTextRow("gzip", gzipped(cleanTable));
        addTextRow("two gzip members", gzipped(cleanTable.substr(0, 50)) + gzipped(cleanTable.substr(50)));
        addTextRow("tabs", replaced(with(",", "\t"), "a\t b", "a, b"));
        addTextRow("title and empty rows", "Results, 2nd run\n\n" + with("\nL4", "\n,,,,,\n\n# later\nL4"));
        addTextRow("spaces round quotes", with("\"a, b\"", "  \"a, b\" "));
        addTextRow("repeated header", with("\nL4", "\ngpu,kernel,time_us,grid,bytes,l2_hit_rate\nL4"));
        addTextRow("header case and spaces", with("gpu,kernel,time_us,", " GPU , Kernel ,Time (µs),"));
        addTextRow("thousands", with("1234.5,4096,1048576", R"("1,234.5","4,096",1 048 576)"));
        addTextRow("percent and n/a", replaced(with("0.25", "25%"), "x64,,", "x64,N/A,-"));
        addTextRow("colour codes", with("T4", "\x1b[1;32mT4\x1b[0m"));
        addTextRow("semicolons", "gpu;kernel;time_us;grid;bytes;l2_hit_rate\nT4;größe;1.234,5;4.096;1.048.576;0,25\n"
                                 "L4;a, b;12,3;64x64;;\n");
        addTextRow("milliseconds, reordered, extra",
                   "note,l2_hit_pct,time_ms,bytes,grid,kernel,gpu\nx,25,1.2345,1048576,4096,größe,T4\n"
                   "\"two\nlines\",,0.0123,,64x64,\"a, b\",L4\n");
        addTextRow("nanoseconds", replaced(replaced(with("_us", "_ns"), "1234.5", "1234500"), "12.3", "1.23e4"));
    }

    void aTableAsPeopleSaveItGivesTheCleanRows()
    {
        QFETCH(QByteArray, content);
        QVERIFY(collect(content.toStdString()).rows == cleanRows());
    }

    void aBadFileIsRefusedWithPlaceAndCause_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QByteArray>("message");
        const auto with = [](const char* from, const char* to) { return replaced(cleanTable, from, to); };
        addTextRow("no time", with("12.3", "n/a"), R"(file:3: column "time_us": "n/a" is not a time)");
        addTextRow("zero time", with("12.3", "0"), "file:3: column \"time_us\"");
        addTextRow("infinite time", with("12.3", "1e999"), "file:3: column \"time_us\"");
        addTextRow("negative count", with("1048576", "-1"), "file:2: column \"bytes\"");
        addTextRow("rate above 1", with("0.25", "25"), "a rate from 0 to 1");
        addTextRow("shape", with("64x64", "64x0"), "file:3: column \"grid\"");
        addTextRow("choice", "kernel,time_us,cache\nk,1,hot\n", "one of cold, warm");
        addTextRow("short row", with("x64,,", "x64,"), "file:3: the row has 5 cells and the header has 6");
        addTextRow("unquoted decimal comma", with("1234.5", "1234,5"), "file:2: the row has 7 cells");
        addTextRow("open quote", with("b\"", "b"), "file:3: column \"kernel\": a quotation mark");
        addTextRow("open quote above a quoted row", "kernel,time_us\n\"big,12\n\"small\",13\n",
                   "file:2: column \"kernel\": a quotation mark");
        addTextRow("quotes round part of a cell", "kernel,time_us\n\"big\" one,12\n\"small\",13\n",
                   "write any inside it twice");
        addTextRow("two times", "kernel,time_us,time_ms\nk,1,2\n", "a second column for time_us");
        addTextRow("ambiguous point", "kernel;time_us\nk;1.234\n", "--decimal");
        addTextRow("ambiguous comma", "kernel,time_us\nk,\"1,234\"\n", "--decimal");
        addTextRow("mixed marks", "kernel;time_us\nk;1,5\nk;2.5\n", R"(file:3: column "time_us": "2.5" does not use)");
        addTextRow("bad grouping", with("1048576", "\"10,48\""), "column \"bytes\"");
        addTextRow("unknown headers", "Title\nop,elapsed\nk,1\n", "file:2: the table has no column for kernel or time");
        addTextRow("empty", "\n", "it is empty");
        addTextRow("prose", "Dear reader\n", "not one that Kernelcast reads");
        addTextRow("spreadsheet", "PK\x03\x04", "save the sheet as CSV");
        addTextRow("cut gzip", gzipped(cleanTable).substr(0, 40), "gzip data is cut short");
        addTextRow("long line", cleanTable + std::string(limits::lineBytes + 1, 'x'), "file:4: the line is longer");
        addTextRow("another unit in a cell", with("12.3", "12.3 ms"), R"("12.3 ms" is not a time)");
        addTextRow("long first line", std::string(limits::lineBytes + 1, 'x'),
                   "file:1: the line is longer than the limit of 4 MiB");
        addTextRow("wide header", "kernel,time_us" + repeated(",x", limits::columns) + "\n",
                   "file:1: the line has 20002 columns, more than the limit of 20000");
        const std::string chatter = repeated(std::string(1023, 'x') + '\n', limits::preambleBytes / 1024);
        addTextRow("late header", chatter + cleanTable, "16 MiB, the limit for output before the header");
        addTextRow("late header of ncu", "==PROF== Connected\n" + chatter + R"("ID","Process ID","Kernel Name")",
                   "limit of 16 MiB");
        addTextRow("long cell", with("größe", ("\"" + std::string(limits::linesPerRow, '\n') + "\"").c_str()),
                   "limit of 100 lines");
        addTextRow("fenced JSON", "```json\n{\"traceEvents\": []}\n```", "other text comes before its JSON");
        addTextRow("deep JSON", R"({"traceEvents": )" + std::string(limits::jsonDepth, '['), "nested deeper");
        addTextRow("cut JSON", "{\"traceEvents\": [\n{\"ph\": ", "file:2: the JSON is cut short");
        addTextRow("gzip bomb", gzipped(R"({"traceEvents": [)") + repeated(gzipped(std::string(1 << 22, ' ')), 20),
                   "unpacks to over 500 times");
    }

    void aBadFileIsRefusedWithPlaceAndCause()
    {
        QFETCH(QByteArray, content);
        QFETCH(QByteArray, message);
        VERIFY_CONTAINS(errorOf([&] { collect(content.toStdString()); }), message.constData());
    }

    void aFileOverTheSizeLimitIsRefusedUnread()
    {
        const Scratch scratch;
        const std::filesystem::path file = scratch.write("huge.csv", cleanTable);
        std::filesystem::resize_file(file, limits::fileBytes + 1); // sparse
        VERIFY_CONTAINS(errorOf([&] { Input{file}; }), "more than the limit of 8 GiB");
    }

    void anotherNumberOrTheUserSettlesAnAmbiguousOne()
    {
        QCOMPARE(collect("kernel;time_us\nk;1.234\nk;2,5\n").rows[0].time, 1234.0);
        QCOMPARE(collect("kernel;time_us\nk;1.234\nk;2.5\n").rows[0].time, 1.234);
        QCOMPARE(collect("kernel;time_us\nk;1.234\n", {.decimalMark = DecimalMark::Comma}).rows[0].time, 1234.0);
    }

    void linesAndCharactersSurviveTheEdgesOfBlocks()
    {
        // A row of 17 UTF-16 units meets the edge of a block of 32,768 at each of its units in turn.
        const std::size_t count = 32768;
        const std::string table = "kernel,time_us\r\n" + repeated("k😀ernel_no,2.5\r\n", count);
        const std::string wide = utf16(table + "k,x\r\n", false);
        VERIFY_CONTAINS(errorOf([&] { collect(wide); }), "file:32770:");
        const std::vector<Measurement> rows = collect(utf16(table, false)).rows;
        QCOMPARE(rows.size(), count);
        QCOMPARE(std::ranges::count(rows, "k😀ernel_no", [](const auto& row) { return row.kernel.name; }), 32768);
    }

    void theFirstLetterBeyondAsciiSettlesTheEncodingWhereverItIs()
    {
        constexpr std::size_t block = 65536;
        for (const std::size_t at : {block - 2, block - 1, block, 3 * block - 1}) {
            for (const std::string letter : {"ö", "\xF6"}) {
                Input input("file", std::string(at - 1, 'x') + '\n' + letter + '\n');
                input.nextLine();
                QCOMPARE(std::string(*input.nextLine()), "ö");
                QCOMPARE(input.doubt().empty(), letter == "ö");
            }
        }
    }

    void strayBytesLateInUtf8AreDoubted()
    {
        Input input("file", "ö\n" + repeated("plain\n", 50'000) + "gr\xF6sse\n");
        QVERIFY(input.rest(limits::documentBytes).ends_with("gr\uFFFDsse\n"));
        VERIFY_CONTAINS(input.doubt(), "do not fit its encoding: \"gr\uFFFDsse\"");
    }

    void unknownColumnsAreNamedInAWarning()
    {
        VERIFY_CONTAINS(collect("kernel,time_us,flops_fp23\nk,1,2\n").warnings, "\"flops_fp23\"");
    }

    void unknownHeadersArePreviewedAndMapped()
    {
        const std::string table = "Run of Monday\nStep;Elapsed;GPU\nscale;1,5;T4\ntile;2;T4\n";
        const TablePreview preview = previewTable(Scratch().write("t.csv", table), 1);
        QCOMPARE(preview.line, 2U);
        QCOMPARE(preview.header, (std::vector<std::string>{"Step", "Elapsed", "GPU"}));
        QCOMPARE(preview.recognised, (std::vector<std::string>{"", "", "gpu"}));
        QCOMPARE(preview.rows, (std::vector<std::vector<std::string>>{{"scale", "1,5", "T4"}}));
        QVERIFY_THROWS_EXCEPTION(UnknownColumnsError, collect(table));

        const std::vector<Measurement> rows = collect(table, {{{"kernel", "step"}, {"time_ms", "Elapsed"}}}).rows;
        QCOMPARE(rows.at(0).kernel.name, "scale");
        QCOMPARE(rows.at(0).time, 1500.0);
        QVERIFY_THROWS_EXCEPTION(UsageError, collect(table, {{{"kernel", "Step"}, {"tiem_ms", "Elapsed"}}}));
        VERIFY_CONTAINS(errorOf([&] { collect(table, {{{"kernel", "Step"}, {"time_ms", "Spent"}}}); }), "\"Spent\"");
    }

    void casesNeedAGpuButNoTime()
    {
        const Scratch scratch;
        const std::vector<Case> cases = readCases(scratch.write("c.csv", "gpu,kernel,bytes\nT4,k,\nL4,,1e6\n"));
        QVERIFY(cases == (std::vector<Case>{{"T4", {"", "k"}}, {.gpu = "L4", .work = {.bytes = 1e6}}}));
        VERIFY_CONTAINS(errorOf([&] { readCases(scratch.write("c.csv", "gpu,kernel\n,k\n")); }), "column \"gpu\"");
    }

    void theStudysTablesGiveParametersAndOneCalibration()
    {
        const CollectingSink study = collect(readFile(sourceFile("tests/formats/files/study.csv")));
        const Case blur{"NVIDIA TITAN V",
                        {"study", "blur"},
                        "rows=512 cols=256",
                        {Dim3{512}, Dim3{256}, 20, 1024},
                        {.flopsFp32 = 2359296, .bytes = 1048576, .workingSet = 1048576, .pattern = Pattern::Stencil},
                        {.cache = CacheState::Warm, .timer = Timer::Batch}};
        QVERIFY(static_cast<const Case&>(study.rows.at(0)) == blur);
        QCOMPARE(study.rows.at(0).time, 125.0);
        QCOMPARE(study.rows.at(1).params, "n=65536 iters=10");
        QCOMPARE(study.calibrations.size(), 1U);
        QCOMPARE(study.calibrations[0].bandwidth, 600.5);
    }
};

QTEST_APPLESS_MAIN(TablesTest)
#include "tables_test.moc"
