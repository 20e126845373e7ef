#include "core/jobs/data/measurements.h"

#include "core/base/error.h"
#include "core/jobs/data/audit.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {

void overrule(Workspace& workspace, std::span<const MeasurementId> rows, Verdict verdict)
{
    setExcludedByUser(workspace, rows,
                      verdict == Verdict::Reset ? std::nullopt : std::optional(verdict == Verdict::Exclude));
}

void overrule(Workspace& workspace, std::span<const std::pair<std::vector<MeasurementId>, Verdict>> verdicts,
              const Progress& progress)
{
    Transaction transaction(workspace, progress);
    for (const auto& [rows, verdict] : verdicts) {
        overrule(workspace, rows, verdict);
    }
    transaction.commit();
}

Import removeImport(Workspace& workspace, ImportId import, const Progress& progress)
{
    Transaction transaction(workspace, progress);
    const std::vector<Import> imports = listImports(workspace);
    deleteImport(workspace, import);
    reaudit(workspace, progress);
    transaction.commit();
    return *std::ranges::find(imports, import, &Import::id);
}

void mergeKernels(Workspace& workspace, const KernelId& kept, const KernelId& other, const Progress& progress)
{
    if (kept == other) {
        throw UsageError("Name two different kernels.");
    }
    Transaction transaction(workspace, progress);
    for (const KernelId& kernel : {kept, other}) {
        if (countMeasurements(workspace, {.kernels = {kernel}}) == 0) {
            throw Error(fmt::format(R"(The workspace has no kernel "{}". `list kernels` shows them.)", kernel.path()));
        }
    }
    renameKernel(workspace, other, kept);
    reaudit(workspace, progress);
    transaction.commit();
}

} // namespace kc
