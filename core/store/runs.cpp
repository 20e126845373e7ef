#include "core/store/runs.h"

#include "core/store/database.h"

namespace kc {

void addRun(Workspace& workspace, ImportId import, const std::string& line)
{
    Statement(workspace.database(), "INSERT INTO runs VALUES (NULL, ?, ?)").run(import, line);
}

std::vector<std::string> loadRunLines(Workspace& workspace)
{
    Statement query(workspace.database(), "SELECT event FROM runs ORDER BY id");
    std::vector<std::string> runs;
    while (query.next()) {
        runs.emplace_back(query.text(0));
    }
    return runs;
}

} // namespace kc
