#pragma once

#include "core/base/progress.h"
#include "core/jobs/job.h"

#include <vector>

namespace kc {

enum ExitStatus { Done = 0, Failed = 1, WrongUsage = 2, Absent = 3 };

/// What every command is given.
struct Invocation {
    std::filesystem::path workspaceFile;
    bool json = false;
    Progress progress;
    std::function<void(Invocation&)> action; ///< none opens the window
    bool draws = false;                      ///< the action makes a QApplication of its own
    std::vector<std::shared_ptr<void>> values;
    std::vector<std::string> verbatim; ///< the words after "--", just as they were given
    int status = Done;                 ///< an action may pass on that of another program

    Workspace openWorkspace() const { return Workspace(workspaceFile); }
};

} // namespace kc
