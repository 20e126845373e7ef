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

} // namespace kc
