#include "core/formats/io/header.h"

#include "core/base/text.h"
#include "core/formats/io/cells.h"
#include "core/formats/io/limits.h"

#include <algorithm>
#include <array>

namespace kc {
namespace {

char delimiterOf(std::string_view line)
{
    constexpr std::string_view delimiters = ",;\t|";
    std::array<std::size_t, delimiters.size()> counts{};
    bool inQuotes = false;
    for (const char letter : line) {
        inQuotes = inQuotes != (letter == '"');
        for (std::size_t i = 0; i < counts.size(); ++i) {
            counts[i] += !inQuotes && letter == delimiters[i] ? 1U : 0U;
        }
    }
    return delimiters[static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin())];
}

} // namespace

std::string columnKey(std::string_view name)
{
    std::string key;
    bool gap = false;
    while (!name.empty()) {
        const bool micro = name.starts_with("\u00B5") || name.starts_with("\u03BC") || name.starts_with("\u039C");
        const bool space = name.starts_with("\u00A0");
        const bool wideBracket = name.starts_with("（") || name.starts_with("）");
        const char letter = micro ? 'u' : name.front();
        name.remove_prefix(wideBracket ? 3 : micro || space ? 2 : 1);
        const bool kept = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                          (letter >= '0' && letter <= '9') || static_cast<unsigned char>(letter) >= 0x80U;
        const bool separates = !kept || space || wideBracket;
        if (!separates) {
            key.append(gap && !key.empty() ? "_" : "").push_back(letter);
        }
        gap = separates;
    }
    return lower(key);
}

std::string lettersOf(std::string key)
{
    std::erase(key, '_');
    return key;
}

std::size_t countColumns(std::string_view line)
{
    Cells cells;
    cells.split(line, delimiterOf(line));
    return cells.size();
}

Header::Header(std::string_view line) : m_delimiter(delimiterOf(line))
{
    Cells cells;
    if (!cells.split(line, m_delimiter) || cells.size() > limits::columns) {
        return;
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
        m_keys.push_back(columnKey(m_names.emplace_back(cells[i])));
        m_letters.push_back(lettersOf(m_keys.back()));
    }
}

std::optional<std::size_t> Header::find(std::string_view name) const
{
    auto index = static_cast<std::size_t>(std::ranges::find(m_keys, columnKey(name)) - m_keys.begin());
    if (index == size()) {
        index = static_cast<std::size_t>(std::ranges::find(m_letters, lettersOf(columnKey(name))) - m_letters.begin());
    }
    return index == size() ? std::nullopt : std::optional(index);
}

std::optional<std::size_t> Header::findAny(std::initializer_list<std::string_view> names) const
{
    for (const std::string_view name : names) {
        if (const std::optional<std::size_t> column = find(name)) {
            return column;
        }
    }
    return std::nullopt;
}

bool Header::has(std::initializer_list<std::string_view> names) const
{
    return size() >= names.size() && std::ranges::all_of(names, [&](auto name) { return find(name).has_value(); });
}

} // namespace kc
