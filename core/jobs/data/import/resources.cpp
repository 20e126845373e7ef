#include "core/jobs/data/import/resources.h"

#include "core/domain/kernel_names.h"
#include "core/store/resources.h"

#include <algorithm>
#include <map>

namespace kc {
namespace {

/// Tools space a template's arguments differently.
std::string instanceKey(const std::string& kernel)
{
    std::string key = shortKernelName(kernel, kernel.size());
    std::erase(key, ' ');
    return key;
}

/// Of the entries with a kernel's base name, the one that ran on this GPU; null if that is not sure.
const KernelResources* resourcesFor(std::vector<const KernelResources*> entries, const std::string& kernel,
                                    int capability)
{
    // A GPU runs the newest code built for its major version, up to its own minor one.
    int best = 0;
    for (const KernelResources* entry : entries) {
        if (entry->capability / 10 == capability / 10 && entry->capability <= capability) {
            best = std::max(best, entry->capability);
        }
    }
    std::erase_if(entries, [&](const KernelResources* entry) { return best == 0 || entry->capability != best; });

    const auto agree = [&] {
        return std::ranges::all_of(entries, [&](const KernelResources* entry) {
            return entry->registers == entries.front()->registers && entry->staticSmem == entries.front()->staticSmem;
        });
    };
    if (!agree()) {
        std::erase_if(entries,
                      [&](const KernelResources* entry) { return instanceKey(entry->kernel) != instanceKey(kernel); });
    }
    return !entries.empty() && agree() ? entries.front() : nullptr;
}

} // namespace

std::size_t applyResources(Workspace& workspace, const Catalogue& catalogue, std::span<const KernelResources> compiled,
                           const std::string& program)
{
    std::map<std::string, std::vector<const KernelResources*>> byBaseName;
    for (const KernelResources& entry : compiled) {
        byBaseName[baseKernelName(entry.kernel)].push_back(&entry);
    }
    std::size_t completed = 0;
    for (const KernelOnGpu& target : kernelsWithoutRegisters(workspace)) {
        const auto named = byBaseName.find(baseKernelName(target.kernel.name));
        if (named == byBaseName.end() || (!program.empty() && program != target.kernel.program)) {
            continue;
        }
        const int capability = catalogue.resolve(target.gpu).architecture.capability;
        if (const KernelResources* entry = resourcesFor(named->second, target.kernel.name, capability)) {
            // With no static shared memory a launch may still have dynamic, which the compiler cannot know.
            const std::optional<Bytes> smem = entry->staticSmem > 0 ? std::optional(entry->staticSmem) : std::nullopt;
            completed += fillResources(workspace, target, entry->registers, smem);
        }
    }
    return completed;
}

} // namespace kc
