#include "tests/fuzz/targets.h"

#include "core/base/text.h"
#include "core/domain/kernel_names.h"
#include "core/domain/params.h"
#include "core/formats/formats.h"
#include "core/formats/kernelcast/traced_kernels.h"
#include "core/formats/table/preview.h"
#include "core/formats/table/writer.h"
#include "core/hardware/catalogue.h"
#include "core/hardware/gpu_json.h"
#include "core/hardware/mig.h"
#include "core/operators/kernel_classes.h"
#include "core/protocol/emulation.h"
#include "core/ptx/observe/tracing.h"
#include "core/source/arguments.h"
#include "core/source/declarations.h"
#include "core/source/machine_code.h"
#include "tests/support/collecting_sink.h"

#include <sqlite3.h>

namespace kc::fuzz {
namespace {

/// Whatever figures a reader accepts must come back from our own table unchanged.
void requireExportable(Measurement row)
{
    row.gpu = row.kernel.program = row.kernel.name = "name";
    row.params = row.op ? row.params : "name";
    std::vector<std::string> stalls;
    for (Counters::Stall& stall : row.counters.stalls) {
        stall.reason = stalls.emplace_back(std::to_string(1'000'000 + stalls.size()));
    }
    const std::string table = tableHeader(stalls) + tableRow(row, stalls);
    try {
        if (test::collect(formats::measurementTable, table).rows != std::vector{row}) {
            throw Error("it reads as another row");
        }
    } catch (const Error& error) {
        throw std::logic_error(table + error.what());
    }
}

bool fuzzReader(const Format& format, const std::string& bytes)
{
    try {
        const test::CollectingSink sink = test::collect(format, bytes);
        if (!sink.rows.empty()) {
            requireExportable(sink.rows.back());
        }
        return true;
    } catch (const Error&) {
        return false;
    }
}

template <const Format&... Formats>
void fuzzReaders(const std::string& bytes)
{
    if ((static_cast<int>(fuzzReader(Formats, bytes)) + ...) == 0) {
        throw Error("No reader takes it.");
    }
}

/// Faults in the SQL reach the reader as odd values, where faults in a database's bytes seldom get past SQLite.
void fuzzNsysValues(const std::string& sql)
{
    sqlite3* database = nullptr;
    sqlite3_open(":memory:", &database);
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr);
    sqlite3_int64 size = 0;
    unsigned char* image = sqlite3_serialize(database, "main", &size, 0);
    const std::string bytes(image, image + (image ? size : 0));
    sqlite3_free(image);
    sqlite3_close(database);
    fuzzReaders<formats::nsysSqlite>(bytes);
}

void fuzzPlan(const std::string& bytes)
{
    runner::formatPlan(runner::parsePlan(bytes));
}

void fuzzMessages(const std::string& bytes)
{
    for (std::string_view rest = bytes; !rest.empty();) {
        emulation::formatMessage(emulation::parseMessage(takeLine(rest)));
    }
}

void fuzzTraces(const std::string& bytes)
{
    for (const TracedKernel& kernel : parseTraced(bytes, "fuzz")) {
        formatTraced(kernel);
    }
}

/// Unpacking, decoding, detection, and the small parsers of names and parameters.
void fuzzDetection(const std::string& bytes)
{
    shortKernelName(bytes);
    paramsKey(bytes);
    parseDim3(bytes);
    previewText(bytes, 3);
    Input input("fuzz", bytes);
    const ReadOptions options;
    if (const Format& format = detectFormat(input, options); format.read) {
        fuzzReader(format, bytes);
    }
}

void fuzzGpus(const std::string& bytes)
{
    for (const Gpu& gpu : parseGpus(bytes, "fuzz", Catalogue::builtIn()).gpus) {
        formatGpu(gpu);
    }
}

void fuzzNames(const std::string& bytes)
{
    for (const std::string_view name : split(bytes, "\n")) {
        kernelClassOf(name);
        isCollective(name);
        Catalogue::builtIn().find(name);
        if (const std::optional<MigName> slice = parseMigName(name)) {
            migSliceOf(Catalogue::builtIn().resolve("a100 sxm 80gb"), *slice, {});
        }
    }
}

/// One on each line, for a kernel with a parameter of each kind.
void fuzzArguments(const std::string& bytes)
{
    const std::vector<std::string_view> lines = split(bytes, "\n");
    const std::vector<std::string> texts(lines.begin(), lines.end());
    const KernelSignature kernel{.parameters = {{"data", KernelParameter::Pointer, 8, ElementType::F32, 4},
                                                {"count", KernelParameter::Value, 4, ElementType::I32},
                                                {"pair", KernelParameter::Structure, 16},
                                                {"map", KernelParameter::TensorMap, 128}},
                                 .variables = {"taps"}};
    LaunchPlan plan{.launches = {{}}};
    checkArguments(texts, {});
    addArguments(plan, texts, kernel);
}

void fuzzDeclaration(const std::string& bytes)
{
    declaredParameters(bytes, "blend");
}

void fuzzListing(const std::string& bytes)
{
    Trace trace;
    trace.kernel = "mean";
    trace.executions = {{10, 4}, {20, 40}, {30, 4}};
    machineCodeOf(trace, {bytes, bytes});
}

/// Whatever parses is also run, with a buffer for each 64-bit parameter.
void fuzzPtx(const std::string& bytes)
{
    const ptx::Module module = ptx::parseModule(bytes, "fuzz");
    LaunchPlan plan{.buffers = {{"data", ElementType::U32, 1024}}};
    for (const ptx::Function& function : module.functions) {
        KernelLaunch launch{function.name, {2}, {40}, {}, 256};
        for (const ptx::Parameter& parameter : function.parameters) {
            launch.arguments.push_back(parameter.bytes == 8 ? KernelArgument("data") : Scalar{ElementType::I32, 16});
        }
        if (function.isKernel) {
            plan.launches.push_back(launch);
        }
    }
    workOf(ptx::tracePlan(module, plan, {.limits = {.blockInstructions = 1000, .touchedBytes = 1 << 20}}));
}

} // namespace

std::vector<Target> targets()
{
    using namespace formats;
    const std::string files = "tests/formats/files/";
    const std::string cases = "tests/jobs/cases/";
    const std::string seeds = "tests/fuzz/seeds/";
    return {
        {"arguments", fuzzArguments, {seeds + "arguments.txt"}},
        {"benchmarks",
         fuzzReaders<googleBenchmark, kernelTuner>,
         {cases + "google-benchmark.json", cases + "kernel-tuner-cache.json"}},
        {"declaration", fuzzDeclaration, {seeds + "declaration.txt"}},
        {"detection",
         fuzzDetection,
         {files + "table.csv", files + "ncu.txt", files + "torch.json", cases + "enc_shift_jis.csv"}},
        {"emulation", fuzzMessages, {seeds + "emulation.jsonl"}},
        {"gpus", fuzzGpus, {files + "gpus.json"}},
        {"launches",
         fuzzReaders<nsysTraceCsv, nsysSummaryCsv, nvprofTraceCsv, nvprofSummaryCsv>,
         {files + "nsys_trace.csv", files + "nsys_summary.csv", files + "nvprof_trace.csv",
          files + "nvprof_summary.csv"}},
        {"launch-text",
         fuzzReaders<nsysStatsText, nvprofText>,
         {cases + "nsys-stats-table.txt", cases + "nvprof-summary.txt"}},
        {"listing", fuzzListing, {seeds + "listing.txt"}},
        {"logs", fuzzReaders<ptxasLog, deviceQuery>, {files + "ptxas.log", files + "device_query.txt"}},
        {"names", fuzzNames, {seeds + "names.txt"}},
        {"ncu-csv",
         fuzzReaders<ncuDetailsCsv, ncuRawCsv, ncuTransposedCsv>,
         {files + "ncu_details.csv", files + "ncu_raw.csv", cases + "ncu-gui-transposed.csv",
          cases + "ncu-fp8-h100.csv"}},
        {"ncu-text", fuzzReaders<ncuText>, {files + "ncu.txt"}},
        {"nsys-sqlite", fuzzReaders<nsysSqlite>, {cases + "nsys-two-processes.sqlite"}},
        {"nsys-values", fuzzNsysValues, {files + "nsys.sql", seeds + "nsys_timeline.sql"}},
        {"nvbench", fuzzReaders<nvbenchJson, nvbenchCsv>, {files + "nvbench.json", files + "nvbench.csv"}},
        {"plan", fuzzPlan, {seeds + "plan.json"}},
        {"ptx", fuzzPtx, {seeds + "kernel.ptx"}},
        {"runner", fuzzReaders<runnerOutput>, {files + "runner.jsonl"}},
        {"tables",
         fuzzReaders<measurementTable, study, neusight>,
         {files + "table.csv", files + "study.csv", seeds + "operators.csv"}},
        {"torch",
         fuzzReaders<torchTrace>,
         {files + "torch.json", files + "torch_ranges.json", seeds + "torch_operators.json",
          seeds + "torch_step.json"}},
        {"tracer", fuzzReaders<tracerLog>, {files + "tracer.log"}},
        {"traces", fuzzTraces, {seeds + "traced.json"}},
    };
}

} // namespace kc::fuzz
