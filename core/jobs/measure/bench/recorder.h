#pragma once

#include "core/protocol/events.h"
#include "core/store/imports.h"

#include <fstream>
#include <set>

namespace kc {

/// Keeps the runners' events as they come: in the workspace, under one import, and if asked in a file.
class BenchRecorder {
public:
    /// `copy` may be empty. Throws an Error if it exists or cannot be made.
    BenchRecorder(Workspace& workspace, std::filesystem::path copy, Progress progress);

    /// Commits what the event holds, whatever stop was requested. Gives the GPU that it is about.
    std::optional<Gpu> keep(const runner::Event& event);
    /// Audits the new rows, and records the file's digest so that importing it adds nothing twice.
    void finish();

private:
    void store(const runner::Event& event);

    Workspace& m_workspace;
    std::filesystem::path m_path;
    Progress m_progress;
    std::ofstream m_copy;
    std::string m_lines;
    Import m_record;
    std::set<std::string> m_warned;
};

} // namespace kc
