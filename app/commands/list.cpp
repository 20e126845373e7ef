#include "app/commands/commands.h"
#include "core/jobs/data/gpus.h"
#include "core/jobs/data/suite.h"
#include "core/jobs/measure/runs.h"
#include "core/present/data/catalogue.h"
#include "core/present/data/imports.h"
#include "core/present/data/workspace.h"
#include "core/present/json/bench.h"
#include "core/present/json/measurement.h"
#include "core/present/json/models.h"
#include "core/present/json/workspace.h"
#include "core/present/measure/bench_tables.h"
#include "core/present/models/models.h"

namespace kc {
namespace {

constexpr std::string_view nothingImported = "Nothing is imported yet. Use `import FILE` or `datasets add NAME`.";

template <typename Items, typename MakeTable>
void showList(const Invocation& invocation, Items items, MakeTable tableOf,
              std::string_view whenEmpty = nothingImported)
{
    if (invocation.json) {
        printJsonList(items, [](const auto& item) { return toJson(item); });
    } else {
        printList(tableOf(std::move(items)), whenEmpty);
    }
}

void showGpuList(Workspace& workspace, const Invocation& invocation)
{
    showList(invocation, catalogueOf(workspace).gpus(), gpusTable);
}

void showKernelList(Workspace& workspace, const Invocation& invocation)
{
    showList(invocation, readKernels(workspace), kernelsTable);
}

void showSuiteList(Workspace& /*workspace*/, const Invocation& invocation)
{
    showList(invocation, suiteKernels(), suiteTable);
}

void showMeasurementList(Workspace& workspace, const Invocation& invocation)
{
    showList(invocation, readMeasurements(workspace, {}, invocation.progress),
             [](std::vector<Measurement> rows) { return measurementsTable(std::move(rows)); });
}

void showImportList(Workspace& workspace, const Invocation& invocation)
{
    showList(invocation, readImports(workspace), importsTable);
}

void showRunList(Workspace& workspace, const Invocation& invocation)
{
    showList(invocation, loadRuns(workspace), runsTable, "Nothing was timed by our runner yet. Use `bench`.");
}

void showModelList(Workspace& workspace, const Invocation& invocation)
{
    const StoredModels stored = readModels(workspace);
    if (invocation.json) {
        printJsonList(stored.models, [&](const ModelInfo& model) { return toJson(model, stored.isStale(model)); });
    } else {
        printList(modelsTable(stored),
                  "No model is trained here, so the built-in one answers. `train` fits them on your measurements.");
    }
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
