// One libFuzzer target for each parser, chosen by the environment variable KERNELCAST_FUZZ. tests/fuzz/run.sh runs
// them. An Error is the right answer to bad input; any other exception, a sanitizer's report or an abort is a defect.

#include "core/domain/kernel_names.h"
#include "core/domain/params.h"
#include "core/formats/formats.h"
#include "core/formats/table/preview.h"
#include "core/formats/table/writer.h"
#include "core/hardware/catalogue.h"
#include "core/hardware/gpu_json.h"
#include "core/ptx/observe/tracing.h"
#include "tests/support/collecting_sink.h"

#include <cstdint>
#include <cstdio>
#include <map>

using namespace kc;

namespace {

using Target = void (*)(const std::string& bytes);

/// Whatever figures a reader accepts must come back from our own table unchanged.
void requireExportable(Measurement row)
{
    row.gpu = row.kernel.program = row.kernel.name = row.params = "name";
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

void fuzzReader(const Format& format, const std::string& bytes)
{
    try {
        const test::CollectingSink sink = test::collect(format, bytes);
        if (!sink.rows.empty()) {
            requireExportable(sink.rows.back());
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next reader still gets its turn
    }
}

template <const Format&... Formats>
void fuzzReaders(const std::string& bytes)
{
    (fuzzReader(Formats, bytes), ...);
}

/// Unpacking, decoding, detection, and the small parsers of names and parameters.
void fuzzDetection(const std::string& bytes)
{
    shortKernelName(bytes);
    paramsKey(bytes);
    parseDim3(bytes);
    previewText(bytes, 3);
    Input input("fuzz", bytes);
    if (const Format& format = detectFormat(input); format.read) {
        fuzzReader(format, bytes);
    }
}

void fuzzGpus(const std::string& bytes)
{
    for (const Gpu& gpu : parseGpus(bytes, "fuzz", Catalogue::builtIn()).gpus) {
        formatGpu(gpu);
    }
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

Target chosenTarget()
{
    using namespace formats;
    const std::map<std::string, Target> targets{
        {"benchmarks", fuzzReaders<googleBenchmark, kernelTuner>},
        {"detection", fuzzDetection},
        {"gpus", fuzzGpus},
        {"launches", fuzzReaders<nsysTraceCsv, nsysSummaryCsv, nvprofTraceCsv, nvprofSummaryCsv>},
        {"launch-text", fuzzReaders<nsysStatsText, nvprofText>},
        {"logs", fuzzReaders<ptxasLog, deviceQuery, tracerLog>},
        {"ncu-csv", fuzzReaders<ncuDetailsCsv, ncuRawCsv>},
        {"ncu-text", fuzzReaders<ncuText>},
        {"nsys-sqlite", fuzzReaders<nsysSqlite>},
        {"nvbench", fuzzReaders<nvbenchJson, nvbenchCsv>},
        {"ptx", fuzzPtx},
        {"runner", fuzzReaders<runnerOutput>},
        {"tables", fuzzReaders<measurementTable, study, neusight>},
        {"torch", fuzzReaders<torchTrace>},
    };
    const char* name = std::getenv("KERNELCAST_FUZZ");
    const auto found = targets.find(name ? name : "");
    if (found == targets.end()) {
        for (const auto& target : targets) {
            std::puts(target.first.c_str());
        }
        std::exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    return found->second;
}

const Target target = chosenTarget();

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    try {
        target({reinterpret_cast<const char*>(data), size});
    } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    }
    return 0;
}
