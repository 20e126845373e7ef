#include "core/base/error.h"
#include "core/store/database.h"
#include "core/store/schema.h"
#include "core/store/workspace.h"

#include <fmt/core.h>

namespace kc {
namespace {

/// "KCWS".
constexpr std::int64_t applicationId = 0x4b435753;

/// Zero for a file with nothing in it.
std::size_t formatVersion(Database& database, std::size_t newest)
{
    // One statement sees one state, even while another process creates the workspace.
    Statement header(database, "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
                               "FROM pragma_application_id, pragma_user_version");
    header.next();
    const std::size_t version = header.count(1);
    // SQLite takes a file of one byte for an empty one.
    const bool empty = header.integer(0) == 0 && version == 0 && header.count(2) == 0 &&
                       std::filesystem::file_size(database.file()) != 1;
    if (!empty && header.integer(0) != applicationId) {
        database.failAsForeign();
    }
    if (version > newest) {
        throw Error(fmt::format("{}: a newer Kernelcast wrote this workspace (format {}; this one reads up to {}). "
                                "It was left as it is; update Kernelcast to open it.",
                                database.file().string(), version, newest));
    }
    return version;
}

/// The caller holds the write lock, so a second connection sees exactly what is about to be migrated.
void backUp(const std::filesystem::path& file, std::size_t version)
{
    const std::string backup = fmt::format("{}.v{}.bak", std::filesystem::absolute(file).string(), version);
    const std::string unfinished = backup + ".part";
    std::filesystem::remove(unfinished);
    Database reader(file);
    Statement(reader, "VACUUM INTO ?").run(unfinished);
    std::filesystem::rename(unfinished, backup);
}

} // namespace

void migrate(Database& database, std::span<const std::string_view> steps)
{
    const bool current = formatVersion(database, steps.size()) == steps.size();
    if (!database.readOnly()) {
        database.executeInTurn("PRAGMA journal_mode = WAL", {});
    }
    if (current) {
        return;
    }

    Transaction transaction(database);
    const std::size_t version = formatVersion(database, steps.size()); // another process may have been first
    if (version > 0 && version < steps.size()) {
        backUp(database.file(), version);
    }
    for (const std::string_view step : steps.subspan(version)) {
        database.execute(std::string(step));
    }
    database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId, steps.size()));
    transaction.commit();
}

} // namespace kc
