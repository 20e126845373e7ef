#pragma once

#include "core/base/progress.h"
#include "core/store/workspace.h"

#include <optional>

namespace kc {

/// What a piece of work is given on its thread: a line to whoever started it, and a connection of its own.
class Job {
public:
    Job(std::filesystem::path file, Progress progress) : m_file(std::move(file)), m_progress(std::move(progress)) {}

    /// Opened on first use, so that work which needs none costs nothing.
    Workspace& workspace() { return m_workspace ? *m_workspace : m_workspace.emplace(m_file); }
    const Progress& progress() const { return m_progress; }

private:
    std::filesystem::path m_file;
    Progress m_progress;
    std::optional<Workspace> m_workspace;
};

} // namespace kc
