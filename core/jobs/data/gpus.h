#pragma once

#include "core/hardware/catalogue.h"
#include "core/store/workspace.h"

namespace kc {

/// The built-in GPUs, with the workspace's additions, overrides and calibrations.
Catalogue catalogueOf(Workspace& workspace);

/// Adds a GPU of the user's, or overrides the one of that name.
void saveGpu(Workspace& workspace, const Gpu& gpu);

/// The names of the GPUs that the user added or overrode.
std::vector<std::string> userGpus(Workspace& workspace);

/// Removes a GPU that the user added, or restores the built-in one that it overrode. Throws an Error if the GPU is not
/// the user's, or if measurements would be left without a GPU.
void removeGpu(Workspace& workspace, const std::string& name);

/// Takes "8.6", "86" or "sm_86". Throws an Error that lists the known ones.
const Architecture& resolveArchitecture(std::string_view capability);

/// The GPU as an entry of a GPU file, which `import` reads back.
std::string datasheetOf(const Gpu& gpu);
/// The GPU that such an entry describes, checked and completed as a file's would be. Throws an Error that names the
/// key.
Gpu gpuOfDatasheet(std::string_view entry, const Catalogue& catalogue);

} // namespace kc
