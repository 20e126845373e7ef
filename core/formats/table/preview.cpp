#include "core/formats/table/preview.h"

#include "core/formats/io/cells.h"
#include "core/formats/io/input.h"
#include "core/formats/io/limits.h"
#include "core/formats/table/columns.h"

#include <algorithm>

namespace kc {
namespace {

std::vector<std::vector<std::string>> rowsBelow(std::string_view text, char delimiter, std::size_t count)
{
    std::vector<std::vector<std::string>> rows;
    Cells cells;
    while (!text.empty() && rows.size() < count) {
        cells.split(takeLine(text), delimiter);
        if (cells.filled() > 0) {
            std::vector<std::string>& row = rows.emplace_back();
            for (std::size_t i = 0; i < cells.size(); ++i) {
                row.emplace_back(cells[i]);
            }
        }
    }
    return rows;
}

std::string recognisedAs(const std::string& key)
{
    const std::optional<Meaning> meaning = meaningOf(key);
    if (!meaning || !meaning->column) {
        return meaning ? meaning->name() : "";
    }
    const std::vector<std::string> names = mappableColumns();
    return *std::ranges::find_if(names, [&](const std::string& name) {
        const Meaning other = *meaningOf(name);
        return other.column == meaning->column && other.exponent == meaning->exponent;
    });
}

} // namespace

std::optional<TablePreview> previewText(std::string_view text, std::size_t rows)
{
    constexpr std::size_t longestTitle = 100; // lines
    if (text.find('\0') != std::string_view::npos) {
        return std::nullopt;
    }
    for (std::size_t line = 1; line <= longestTitle && !text.empty(); ++line) {
        const Header header(takeLine(text));
        const auto named = std::ranges::count_if(header.keys(), [](const std::string& key) { return !key.empty(); });
        if (named < 2 || std::ranges::any_of(header.names(), isFigure)) {
            continue;
        }
        TablePreview preview{line, header.names(), {}, rowsBelow(text, header.delimiter(), rows)};
        if (!preview.rows.empty() && preview.rows.front().size() == header.size() &&
            std::ranges::any_of(preview.rows.front(), isFigure)) {
            std::ranges::transform(header.keys(), std::back_inserter(preview.recognised), recognisedAs);
            return preview;
        }
    }
    return std::nullopt;
}

TablePreview previewTable(const std::filesystem::path& file, std::size_t rows, const std::string& encoding)
{
    Input input(file, {}, encoding);
    std::optional<TablePreview> preview = previewText(input.peek(limits::lineBytes), rows);
    if (!preview) {
        input.fail("it holds no table with a header. Save it as CSV, with the names of the columns in the first row.");
    }
    return *std::move(preview);
}

} // namespace kc
