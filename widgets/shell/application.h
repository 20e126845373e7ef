#pragma once

#include "core/present/selection.h"

namespace kc::ui {

// Each of these makes the process's QApplication, so there must be no other.

/// Shows the window until it is closed. Throws an AbsentError if there is no display.
int runWindow(const std::filesystem::path& workspace);

/// Writes a report with no display. `choose` may change what the window would first select.
void runReport(const std::filesystem::path& workspace, const std::string& out,
               const std::function<void(Workspace&, Selection&)>& choose, const Progress& progress);

} // namespace kc::ui
