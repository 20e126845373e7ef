#include "core/formats/table/columns.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/io/encoding.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

/// A column whose name ends in `ours` may also end in `theirs`.
struct OtherUnit {
    std::string_view ours;
    std::string_view theirs;
    int exponent;
};

constexpr auto otherUnits = std::to_array<OtherUnit>({
    {"_us", "_ns", -3},
    {"_us", "_ms", 3},
    {"_us", "_s", 6},
    {"_mhz", "_ghz", 3},
    {"_rate", "_pct", -2},
});

const std::vector<std::pair<std::string, Meaning>>& knownHeadings()
{
    static const auto headings = [] {
        std::vector<std::pair<std::string, Meaning>> all;
        for (const Column& column : measurementColumns()) {
            all.emplace_back(column.name, Meaning{&column});
            for (const OtherUnit& unit : otherUnits) {
                if (column.name.ends_with(unit.ours)) {
                    std::string stem(column.name.substr(0, column.name.size() - unit.ours.size()));
                    all.emplace_back(stem.append(unit.theirs), Meaning{&column, {}, unit.exponent});
                }
            }
        }
        return all;
    }();
    return headings;
}

std::string withoutGaps(std::string_view key)
{
    std::string letters(key);
    std::erase(letters, '_');
    return letters;
}

} // namespace

std::string Meaning::name() const
{
    return column ? std::string(column->name) : std::string(stallPrefix) + stall;
}

std::optional<Meaning> meaningOf(std::string_view key)
{
    if (key.starts_with(stallPrefix)) {
        return Meaning{.stall = std::string(key.substr(stallPrefix.size()))};
    }
    const std::string letters = withoutGaps(key); // TimeUs is time_us; but "times" is not time_s
    for (const auto& [name, meaning] : knownHeadings()) {
        if (name == key ||
            (name.starts_with(key.substr(0, 1)) && !name.ends_with("_s") && withoutGaps(name) == letters)) {
            return meaning;
        }
    }
    return std::nullopt;
}

bool namesASize(std::string_view key)
{
    constexpr auto sizes = std::to_array<std::string_view>(
        {"n", "m", "k", "size", "problem_size", "input_size", "matrix_size", "elements", "length", "rows", "cols",
         "columns", "width", "height", "depth", "batch", "batch_size", "seq_len", "channels"});
    return std::ranges::count(sizes, key) > 0;
}

std::vector<std::string> mappableColumns()
{
    std::vector<std::string> names;
    for (const auto& heading : knownHeadings()) {
        names.push_back(heading.first);
    }
    return names;
}

std::vector<std::optional<Meaning>> meaningsOf(const Header& header, std::span<const ColumnMapping> mappings)
{
    std::vector<std::optional<Meaning>> meanings;
    std::ranges::transform(header.keys(), std::back_inserter(meanings), meaningOf);
    for (const ColumnMapping& mapping : mappings) {
        const std::optional<Meaning> mapped = meaningOf(columnKey(mapping.ours));
        if (!mapped) {
            throw UsageError(fmt::format("--column: {} is not a column of the measurement table.{}",
                                         excerpt(mapping.ours), suggestion(mapping.ours, mappableColumns())));
        }
        if (const std::optional<std::size_t> column = header.find(mapping.theirs)) {
            const auto displaced = [&](const auto& meaning) { return meaning && meaning->name() == mapped->name(); };
            std::ranges::replace_if(meanings, displaced, std::optional<Meaning>());
            meanings[*column] = mapped;
        }
    }
    return meanings;
}

bool holds(std::span<const std::optional<Meaning>> meanings, std::string_view column)
{
    return std::ranges::any_of(meanings, [&](const std::optional<Meaning>& meaning) {
        return meaning && meaning->column && meaning->column->name == column;
    });
}

std::string missingColumns(std::span<const std::string> headings)
{
    constexpr std::size_t mostShown = 12;
    std::vector<std::optional<Meaning>> meanings;
    std::vector<std::string> shown;
    for (const std::string& heading : headings) {
        meanings.push_back(meaningOf(columnKey(heading)));
        if (shown.size() <= mostShown) {
            shown.push_back(shown.size() < mostShown ? excerpt(heading) : "…");
        }
    }
    std::vector<std::string> missing;
    for (const char* needed : {"kernel", "time_us"}) {
        if (!holds(meanings, needed)) {
            missing.emplace_back(needed);
        }
    }
    return fmt::format("the table has no column for {}; its columns are {}. Say which is which, and the unit of time: "
                       "--column kernel=NAME --column time_ms=NAME.",
                       join(missing, " or "), join(shown));
}

} // namespace kc
