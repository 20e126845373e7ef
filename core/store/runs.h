#pragma once

#include "core/store/imports.h"

namespace kc {

/// Keeps a line of the runner's output, which goes with its import.
void addRun(Workspace& workspace, ImportId import, const std::string& line);
/// Oldest first.
std::vector<std::string> loadRunLines(Workspace& workspace);

} // namespace kc
