#include "core/store/database.h"

#include "core/base/error.h"
#include "core/base/progress.h"

#include <fmt/core.h>
#include <glib.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <system_error>
#include <thread>

namespace kc {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Long enough for another process to import millions of rows.
constexpr std::chrono::milliseconds longestWait = 120s;

bool isWriteProtected(const fs::path& file)
{
    std::error_code absent;
    const fs::file_status status = fs::status(file, absent);
    if (!fs::is_regular_file(status)) {
        return false;
    }
    // The mode is honoured even for root, whom access() lets write anything. The log needs the folder.
    const fs::perms anyWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    return (status.permissions() & anyWrite) == fs::perms::none || access(file.c_str(), W_OK) != 0 ||
           access(fs::canonical(file).parent_path().c_str(), W_OK) != 0;
}

/// A path is always given as a URI, so that names such as ":memory:" are ordinary files.
std::string uriOf(const fs::path& file, bool readOnly)
{
    const g_autofree char* uri = g_filename_to_uri(fs::absolute(file).c_str(), nullptr, nullptr);
    if (!readOnly) {
        return uri;
    }
    // A plain reader would leave write-protected log files behind, which then block every writer.
    return fmt::format("{}?{}", uri, fs::exists(file.string() + "-wal") ? "mode=ro" : "immutable=1");
}

int primaryCode(int status)
{
    return status & 0xff;
}

} // namespace

Database::Database(const fs::path& file) : m_file(file), m_readOnly(isWriteProtected(file))
{
    // Counting its memory takes SQLite a lock at each allocation. Once SQLite is in use, this call changes nothing.
    [[maybe_unused]] static const int uncounted = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    const int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
                      (m_readOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    if (sqlite3_open_v2(uriOf(file, m_readOnly).c_str(), &m_handle, flags, nullptr) != SQLITE_OK) {
        // When SQLite cannot create a file it tries to read it, and reports only that second failure.
        const int error = sqlite3_system_errno(m_handle);
        const std::string cause =
            error == ENOENT ? "no file can be made in its folder" : std::generic_category().message(error);
        sqlite3_close(m_handle);
        throw Error(fmt::format("{}: the workspace cannot be opened: {}.", file.string(), cause));
    }
    sqlite3_busy_timeout(m_handle, static_cast<int>(longestWait.count()));
}

Database::~Database()
{
    sqlite3_close(m_handle);
}

bool Database::inTransaction() const
{
    return sqlite3_get_autocommit(m_handle) == 0;
}

std::int64_t Database::lastId() const
{
    return sqlite3_last_insert_rowid(m_handle);
}

std::size_t Database::changes() const
{
    return static_cast<std::size_t>(sqlite3_changes(m_handle));
}

void Database::execute(const std::string& sql)
{
    check(sqlite3_exec(m_handle, sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::execute(const std::string& sql, const Progress& progress)
{
    constexpr int stepsBetweenChecks = 10'000;
    Progress asked = progress;
    sqlite3_progress_handler(
        m_handle, stepsBetweenChecks, [](void* job) { return static_cast<Progress*>(job)->stopRequested() ? 1 : 0; },
        &asked);
    const int status = sqlite3_exec(m_handle, sql.c_str(), nullptr, nullptr, nullptr);
    sqlite3_progress_handler(m_handle, 0, nullptr, nullptr);
    progress.check();
    check(status);
}

void Database::executeInTurn(const char* sql, const Progress& progress)
{
    // SQLite's own waiting cannot be stopped, and it does not wait at all to change the journal mode.
    const auto deadline = std::chrono::steady_clock::now() + longestWait;
    sqlite3_busy_timeout(m_handle, 0);
    int status = SQLITE_OK;
    while (primaryCode(status = sqlite3_exec(m_handle, sql, nullptr, nullptr, nullptr)) == SQLITE_BUSY &&
           !progress.stopRequested() && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(10ms);
    }
    sqlite3_busy_timeout(m_handle, static_cast<int>(longestWait.count()));
    if (status != SQLITE_OK) {
        progress.check();
    }
    check(status);
}

void Database::attempt(const char* sql) noexcept
{
    sqlite3_exec(m_handle, sql, nullptr, nullptr, nullptr);
}

std::optional<std::string> Database::checkpoint()
{
    const int status =
        primaryCode(sqlite3_wal_checkpoint_v2(m_handle, nullptr, SQLITE_CHECKPOINT_PASSIVE, nullptr, nullptr));
    return status == SQLITE_FULL || status == SQLITE_IOERR ? std::optional(sqlite3_errstr(status)) : std::nullopt;
}

std::int64_t Database::integer(const std::string& sql)
{
    Statement query(*this, sql);
    return query.next() ? query.integer(0) : 0;
}

void Database::failAsDamaged(std::string_view detail) const
{
    throw Error(fmt::format("{}: the workspace is damaged ({}). It was left as it is. Restore a copy, or import your "
                            "files into a new workspace.",
                            m_file.string(), detail));
}

void Database::failAsForeign() const
{
    throw Error(m_file.string() +
                ": this is not a Kernelcast workspace, or its start is damaged. It was left as it is; "
                "choose another file.");
}

void Database::check(int status) const
{
    const auto failure = [this](const std::string& cause) { return Error(m_file.string() + ": " + cause); };
    switch (primaryCode(status)) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return;
    case SQLITE_NOTADB:
        failAsForeign();
    case SQLITE_CORRUPT:
        failAsDamaged(sqlite3_errmsg(m_handle));
    case SQLITE_READONLY:
        throw failure("the workspace is read-only, so nothing was changed. Make the file and its folder writable, or "
                      "work on a copy.");
    case SQLITE_FULL:
        throw failure("the disk is full, so nothing was changed. Free some space and try again.");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        throw failure(fmt::format("{}, so nothing was changed. Check the disk's free space, quota and permissions.",
                                  sqlite3_errmsg(m_handle)));
    case SQLITE_BUSY:
        throw failure("another program is still writing to the workspace. Try again when it has finished.");
    default:
        throw failure(fmt::format("{}. Nothing was changed.", sqlite3_errmsg(m_handle)));
    }
}

} // namespace kc
