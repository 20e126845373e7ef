#include "core/jobs/data/overview.h"

#include "core/jobs/data/gpus.h"
#include "core/jobs/data/programs.h"
#include "core/jobs/data/suite.h"
#include "core/store/evaluations.h"
#include "core/store/gpus.h"

#include <algorithm>

namespace kc {

std::size_t Overview::measurements() const
{
    std::size_t total = 0;
    for (const KernelSummary& kernel : kernels) {
        total += kernel.measurements;
    }
    return total;
}

bool Overview::holdsSimulated() const
{
    return std::ranges::any_of(kernels, &KernelSummary::simulated);
}

const KernelSummary* Overview::find(const KernelId& kernel) const
{
    const auto found = std::ranges::find(kernels, kernel, &KernelSummary::kernel);
    return found == kernels.end() ? nullptr : &*found;
}

const ModelInfo* Overview::findModel(std::string_view name) const
{
    const auto found = std::ranges::find(models, name, &ModelInfo::name);
    return found == models.end() ? nullptr : &*found;
}

bool Overview::endsInTrace() const
{
    std::size_t count = 0;
    for (const KernelSummary& summary : kernels) {
        if (!programs.empty() && summary.kernel.program == programs.front()) {
            if (summary.gpus > 1) {
                return false;
            }
            count += summary.gpus;
        }
    }
    return count > 1;
}

Overview overviewOf(Workspace& workspace)
{
    const Snapshot moment(workspace);
    Overview overview{
        .catalogue = catalogueOf(workspace),
        .storedGpus = {},
        .kernels = withTraced(listKernels(workspace), tracedKernels(workspace)),
        .programs = listPrograms(workspace),
        .imports = listImports(workspace),
        .models = listModels(workspace),
        .evaluations = listEvaluations(workspace),
        .revision = dataRevision(workspace),
    };
    for (const StoredGpu& gpu : loadGpus(workspace)) {
        overview.storedGpus.push_back(gpu.name);
    }
    return overview;
}

} // namespace kc
