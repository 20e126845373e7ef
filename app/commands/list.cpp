#include "app/bench_output.h"
#include "app/commands/commands.h"
#include "app/measurement_json.h"
#include "core/base/text.h"
#include "core/domain/gpu_names.h"
#include "core/domain/kernel_names.h"
#include "core/hardware/gpu_json.h"
#include "core/jobs/data/gpus.h"
#include "core/jobs/data/suite.h"
#include "core/jobs/measure/runs.h"
#include "core/store/measurements.h"
#include "core/store/models.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kc {
namespace {

/// Prints `items` as a JSON array or as a table; in place of an empty table, how to fill it.
template <typename Items, typename ToJson, typename ToCells>
void printList(const Invocation& invocation, const Items& items, ToJson toObject, std::vector<std::string> headings,
               ToCells toCells, std::string_view whenEmpty)
{
    if (invocation.json) {
        // One object at a time: a tree of a million measurements would take gigabytes.
        printLine("[");
        for (const auto& item : items) {
            const Json object = toObject(item);
            printLine(object.dump(-1, ' ', false, Json::error_handler_t::replace) +
                      (&item == &items.back() ? "" : ","));
        }
        printLine("]");
    } else if (items.empty()) {
        printLine(whenEmpty);
    } else {
        TextTable table(std::move(headings));
        for (const auto& item : items) {
            table.add(toCells(item));
        }
        table.print();
    }
}

constexpr std::string_view nothingImported = "Nothing is imported yet. Use `import FILE` or `datasets add NAME`.";

void showGpuList(Workspace& workspace, const Invocation& invocation)
{
    const Catalogue catalogue = catalogueOf(workspace);
    const auto object = [](const Gpu& gpu) {
        Json result = Json::parse(formatGpu(gpu));
        const Calibration calibration = gpu.calibration.value_or(Calibration());
        result["sustained_bandwidth_gbps"] = calibration.bandwidth ? Json(*calibration.bandwidth) : Json();
        result["sustained_fp32_gflops"] = calibration.fp32 ? Json(*calibration.fp32) : Json();
        return result;
    };
    const auto cells = [](const Gpu& gpu) -> std::vector<std::string> {
        return {gpu.name,
                gpu.architecture.name,
                formatCapability(gpu.architecture.capability),
                std::to_string(gpu.sms),
                fmt::format("{:.0f}", gpu.boostClock),
                fmt::format("{:.1f}", gpu.fp32Peak / 1e3),
                fmt::format("{:.0f}", gpu.bandwidth),
                formatBytes(gpu.l2Size),
                gpu.memorySize ? formatBytes(*gpu.memorySize) : ""};
    };
    printList(invocation, catalogue.gpus(), object,
              {"GPU", "architecture", ">cc", ">SMs", ">MHz", ">FP32 TFLOP/s", ">GB/s", ">L2", ">memory"}, cells, "");
}

void showKernelList(Workspace& workspace, const Invocation& invocation)
{
    const auto object = [](const KernelSummary& summary) -> Json {
        return {{"program", summary.kernel.program.empty() ? Json() : Json(summary.kernel.program)},
                {"kernel", summary.kernel.name},
                {"measurements", summary.measurements},
                {"configurations", summary.configurations},
                {"gpus", summary.gpus},
                {"simulated", summary.simulated}};
    };
    const auto cells = [](const KernelSummary& summary) -> std::vector<std::string> {
        const char* origin = summary.measurements == 0 ? "source" : (summary.simulated ? "simulated" : "measured");
        return {std::to_string(summary.measurements), std::to_string(summary.configurations),
                std::to_string(summary.gpus), origin, summary.kernel.path()};
    };
    printList(invocation, withTraced(listKernels(workspace), keptKernels(workspace)), object,
              {">rows", ">configurations", ">GPUs", "origin", "kernel"}, cells, nothingImported);
}

void showSuiteList(Workspace& /*workspace*/, const Invocation& invocation)
{
    const auto object = [](const TracedKernel& kernel) -> Json {
        Json sizes = Json::array();
        for (const TracedSize& size : kernel.sizes) {
            sizes.push_back({{"params", size.params}, {"work", toJson(workOf(size.launches))}});
        }
        return {{"kernel", kernel.id.name}, {"family", kernel.family}, {"summary", kernel.summary}, {"sizes", sizes}};
    };
    const auto cells = [](const TracedKernel& kernel) -> std::vector<std::string> {
        return {kernel.id.name, kernel.summary, kernel.sizes.back().params};
    };
    printList(invocation, suiteKernels(), object, {"kernel", "what it does", "largest size"}, cells, "");
}

void showMeasurementList(Workspace& workspace, const Invocation& invocation)
{
    const auto object = [](const Measurement& row) { return toJson(row); };
    const auto cells = [](const Measurement& row) -> std::vector<std::string> {
        return {std::to_string(row.id),
                shortGpuName(row.gpu),
                formatTime(row.time),
                std::string(nameOf(row.origin)) + (row.excluded() ? ", excluded" : ""),
                describe(row.conditions),
                row.params,
                KernelId{row.kernel.program, shortKernelName(row.kernel.name)}.path()};
    };
    printList(invocation, loadMeasurements(workspace, {}, invocation.progress), object,
              {">id", "GPU", ">time", "origin", "conditions", "params", "kernel"}, cells, nothingImported);
}

void showImportList(Workspace& workspace, const Invocation& invocation)
{
    const auto object = [](const Import& import) -> Json {
        return {{"id", import.id},
                {"file", import.file},
                {"format", import.format},
                {"sha256", import.sha256},
                {"data_set", import.dataSet.empty() ? Json() : Json(import.dataSet)},
                {"imported_at", import.importedAt},
                {"measurements", import.measurements}};
    };
    const auto cells = [](const Import& import) -> std::vector<std::string> {
        return {std::to_string(import.id),
                import.importedAt,
                std::to_string(import.measurements),
                import.format,
                import.dataSet,
                import.file};
    };
    printList(invocation, listImports(workspace), object, {">id", "imported", ">rows", "format", "data set", "file"},
              cells, nothingImported);
}

void showRunList(Workspace& workspace, const Invocation& invocation)
{
    const auto object = [](const runner::Event& run) { return toJson(run); };
    const auto cells = [](const runner::Event& run) -> std::vector<std::string> {
        const runner::Started& done = *runner::outcomeIn(run);
        const auto* const result = std::get_if<runner::Result>(&run);
        return {shortGpuName(done.device.name),
                done.device.host,
                done.device.driverVersion,
                result ? formatTime(result->cold.mean) : "",
                result ? std::to_string(result->cold.samples) : "",
                done.task.text(),
                result ? describeDoubts(*result) : ""};
    };
    printList(invocation, loadRuns(workspace), object, {"GPU", "host", "driver", ">cold", ">samples", "task", "notes"},
              cells, "Nothing was timed by our runner yet. Use `bench`.");
}

void showModelList(Workspace& workspace, const Invocation& invocation)
{
    const auto stale = [now = dataRevision(workspace)](const ModelInfo& model) { return model.dataRevision != now; };
    const auto object = [&stale](const ModelInfo& model) -> Json {
        Json importance = Json::array();
        for (const FeatureImportance& item : model.importance) {
            importance.push_back({{"feature", item.feature}, {"share", item.share}});
        }
        return {{"model", model.name},     {"trained_at", model.trainedAt}, {"rows", model.rows},
                {"seed", model.seed},      {"simulated", model.simulated},  {"stale", stale(model)},
                {"importance", importance}};
    };
    const auto cells = [&stale](const ModelInfo& model) -> std::vector<std::string> {
        return {model.name,
                model.trainedAt,
                std::to_string(model.rows),
                model.simulated ? "simulated" : "measured",
                std::to_string(model.seed),
                stale(model) ? "changed since" : "current"};
    };
    printList(invocation, listModels(workspace), object, {"model", "trained", ">rows", "origin", ">seed", "data"},
              cells, "No model is trained here, so the built-in one answers. `train` fits them on your measurements.");
}

} // namespace

void addListCommand(Options& program)
{
    Options list = program.command("list", "Show what the workspace holds");
    list.example("list gpus");
    const auto add = [&list](const char* name, const char* help, void (*show)(Workspace&, const Invocation&)) {
        list.command(name, help).example(std::string("list ") + name).run([show](Invocation& invocation) {
            Workspace workspace = invocation.openWorkspace();
            show(workspace, invocation);
        });
    };
    add("gpus", "The catalogue, with your own GPUs", showGpuList);
    add("kernels", "The kernels that have measurements, or that `analyze` kept", showKernelList);
    add("suite", "The built-in kernels, which need no measurements", showSuiteList);
    add("measurements", "Every measurement, in the order imported", showMeasurementList);
    add("imports", "The files that were imported", showImportList);
    add("runs", "What `bench` measured, with versions, samples and throttling", showRunList);
    add("models", "The models trained in this workspace", showModelList);
}

} // namespace kc
