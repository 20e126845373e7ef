#include "core/jobs/measure/usable_gpu.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/jobs/data/gpus.h"

#include <fmt/core.h>

namespace kc {

UsableGpu findUsableGpu(Workspace& workspace, const Launchers& launchers, const std::string& wanted,
                        const Progress& progress)
{
    const Catalogue catalogue = catalogueOf(workspace);
    const Gpu* const target = wanted.empty() ? nullptr : &catalogue.resolve(wanted);
    std::optional<UsableGpu> usable;
    std::vector<std::string> others;
    std::string problem = "No GPU was found.";
    const auto note = [&](std::size_t, const runner::Event& event) {
        if (const auto* const found = std::get_if<runner::Found>(&event); found && !usable) {
            others.push_back(found->device.name);
            if (const Gpu* const gpu = catalogue.find(found->device.name); gpu && (!target || gpu == target)) {
                usable = {gpu->name, found->device.ordinal};
            }
        } else if (const auto* const unusable = std::get_if<runner::Unusable>(&event)) {
            problem = unusable->message;
        }
    };
    runOnGpus(launchers, {}, note, progress);
    if (usable) {
        return *usable;
    }
    if (!others.empty()) {
        problem = target ? fmt::format("There is no {} here, only: {}.", target->name, join(others))
                         : fmt::format("The catalogue lacks {}. `kernelcast bench` adds it.", join(others));
    }
    throw AbsentError(problem);
}

} // namespace kc
