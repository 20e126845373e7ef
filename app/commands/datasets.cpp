

#include "app/commands/commands.h"
#include "app/results.h"
#include "core/present/data/imports.h"
#include "core/present/json/workspace.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kc {
namespace {

struct DataSetValues {
    std::string name;
    std::string from;
    std::string baseUrl;
};

void showDataSets(Invocation& invocation)
{
    Workspace workspace = invocation.openWorkspace();
    Json array = Json::array();
    for (const DataSet& set : listDataSets(workspace)) {
        if (invocation.json) {
            array.push_back(toJson(set));
        } else {
            printLine(fmt::format("{} ({}, {})\n  {}.\n  {} {}", set.name, downloadSize(set),
                                  set.added ? "added" : "not added", set.description, creditLine(set), set.url));
        }
    }
    if (invocation.json) {
        printJson(array);
    }
}

void runAddDataSet(const DataSetValues& values, const Invocation& invocation)
{
    if (!values.from.empty() && !values.baseUrl.empty()) {
        throw UsageError("Give either --from or --base-url.");
    }
    Workspace workspace = invocation.openWorkspace();
    printImport(addDataSet(workspace, {values.name, values.from, values.baseUrl}, invocation.progress),
                invocation.json);
    for (const DataSet& set : listDataSets(workspace)) {
        if (set.name == values.name) {
            printMessage(creditLine(set) + " " + set.url);
        }
    }
}

} // namespace

void addDataSetsCommand(Options& program)
{
    Options datasets = program.command("datasets", "Public measurements from real GPUs");
    datasets.example("datasets list");
    datasets.command("list", "Show the sets, with their credit and licence").example("datasets list").run(showDataSets);

    Options add = datasets.command("add", "Download a set from its publisher, and import it");
    add.example("datasets add study");
    auto& values = add.values<DataSetValues>();
    add.text("name", values.name, "NAME", "One of `datasets list`");
    add.text("--from", values.from, "DIR", "Read a copy of the publisher's files instead of downloading them");
    add.text("--base-url", values.baseUrl, "URL", "Download from a mirror: URL/REPOSITORY/COMMIT/PATH");
    add.require("name");
    add.run([&values](Invocation& invocation) { runAddDataSet(values, invocation); });
}

} // namespace kc
