#include "core/formats/io/foreign_database.h"

#include "core/formats/io/limits.h"

#include <fmt/core.h>
#include <glib.h>
#include <sqlite3.h>

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

std::string immutableUri(const std::filesystem::path& file)
{
    const g_autofree char* uri = g_filename_to_uri(std::filesystem::absolute(file).c_str(), nullptr, nullptr);
    return fmt::format("{}?immutable=1", uri);
}

} // namespace

ForeignDatabase::Row::Row(sqlite3_stmt* statement) : m_statement(statement)
{
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        m_names.emplace_back(sqlite3_column_name(statement, column));
    }
}

int ForeignDatabase::Row::find(std::string_view name) const
{
    const auto found = std::ranges::find(m_names, name);
    return found == m_names.end() ? -1 : static_cast<int>(found - m_names.begin());
}

std::uint64_t ForeignDatabase::Row::bits(int column) const
{
    const bool whole = column >= 0 && sqlite3_column_type(m_statement, column) == SQLITE_INTEGER;
    return whole ? static_cast<std::uint64_t>(sqlite3_column_int64(m_statement, column)) : 0;
}

std::optional<double> ForeignDatabase::Row::number(int column) const
{
    const int type = column < 0 ? SQLITE_NULL : sqlite3_column_type(m_statement, column);
    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT) {
        return std::nullopt;
    }
    const double value = sqlite3_column_double(m_statement, column);
    return value >= 0 && value <= limits::figure ? std::optional(value) : std::nullopt;
}

std::string_view ForeignDatabase::Row::text(int column) const
{
    const unsigned char* text = column < 0 ? nullptr : sqlite3_column_text(m_statement, column);
    return text ? reinterpret_cast<const char*>(text) : "";
}

ForeignDatabase::ForeignDatabase(Input& input) : m_input(input), m_handle(nullptr, sqlite3_close)
{
    const std::optional<std::filesystem::path> file = input.plainFile();
    sqlite3* handle = nullptr;
    const int status = sqlite3_open_v2(file ? immutableUri(*file).c_str() : ":memory:", &handle,
                                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    m_handle.reset(handle);
    check(status);
    if (!file) {
        constexpr std::size_t journalMode = 18; // two bytes; a database in memory cannot be in WAL mode
        input.keepBytes();
        m_content = input.rest(limits::packedDatabaseBytes);
        m_content.resize(std::max(m_content.size(), journalMode + 2));
        m_content.replace(journalMode, 2, "\1\1");
        const auto size = static_cast<sqlite3_int64>(m_content.size());
        check(sqlite3_deserialize(handle, "main", reinterpret_cast<unsigned char*>(m_content.data()), size, size,
                                  SQLITE_DESERIALIZE_READONLY));
    }
    for (const int feature :
         {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA}) {
        check(sqlite3_db_config(handle, feature, 0, nullptr));
    }
    check(sqlite3_drop_modules(handle, nullptr));
    sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, limits::lineBytes);

    constexpr int stepsBetweenChecks = 10'000;
    sqlite3_progress_handler(
        handle, stepsBetweenChecks,
        [](void* reading) { return static_cast<Input*>(reading)->progress().stopRequested() ? 1 : 0; }, &input);
}

void ForeignDatabase::check(int status) const
{
    if (status != SQLITE_OK && status != SQLITE_DONE) {
        m_input.progress().check();
        m_input.fail(
            fmt::format("the database cannot be read: {}. Export it again.", excerpt(sqlite3_errmsg(m_handle.get()))));
    }
}

bool ForeignDatabase::hasTable(std::string_view name)
{
    bool found = false;
    forEachRow("SELECT name FROM sqlite_master WHERE type = 'table'",
               [&](const Row& row) { found = found || row.text(0) == name; });
    return found;
}

void ForeignDatabase::forEachRow(const std::string& sql, const std::function<void(const Row&)>& visit)
{
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(m_handle.get(), sql.c_str(), -1, &prepared, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
    int status = sqlite3_step(prepared);
    for (const Row row(prepared); status == SQLITE_ROW; status = sqlite3_step(prepared)) {
        visit(row);
    }
    check(status);
}

void ForeignDatabase::forEachRowOf(std::string_view table, const std::function<void(const Row&)>& visit)
{
    if (hasTable(table)) {
        forEachRow(fmt::format("SELECT * FROM {}", table), visit);
    }
}

} // namespace kc
