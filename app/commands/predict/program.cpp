#include "app/commands/predict/program.h"

#include "app/console.h"
#include "app/terminal.h"
#include "core/present/json/program.h"
#include "core/present/predict/program.h"

namespace kc {
namespace {

void printProgram(const ProgramView& view)
{
    constexpr std::size_t mostKernels = 15;
    print({view.answer, Excerpt{view.kernels, mostKernels}, view.totalsTable});
}

void showComparison(Workspace& workspace, ProgramRequest request, const std::string& name, const Invocation& invocation)
{
    const Projection after = projectProgram(workspace, request, invocation.progress.between(0, 0.5));
    request.program = name;
    const Projection before = projectProgram(workspace, request, invocation.progress.between(0.5, 1));
    const ProgramComparison comparison = compareProjections(before, after);
    if (invocation.json) {
        printJson(toJson(comparison));
    } else {
        printProgram(comparisonView(comparison));
    }
}

} // namespace

void showProgram(Workspace& workspace, ProgramRequest request, const std::string& before, const Invocation& invocation)
{
    if (!before.empty()) {
        showComparison(workspace, std::move(request), before, invocation);
        return;
    }
    if (!invocation.json) {
        printProgram(programView(projectProgram(workspace, request, invocation.progress)));
        return;
    }

    // A launch at a time: a tree of a long trace on every GPU would take gigabytes.
    std::string_view lead = R"({"predictions":[)";
    request.onLaunch = [&](const Prediction& prediction, double launches) {
        printLine(std::string(std::exchange(lead, ",")) + textOf(launchJson(prediction, launches)));
    };
    const Projection projection = projectProgram(workspace, request, invocation.progress);
    printLine("]," + textOf(toJson(projection)).substr(1));
}

} // namespace kc
