#include "core/formats/io/cells.h"

#include "core/base/text.h"

#include <csv.h>

#include <algorithm>
#include <memory>

namespace kc {
namespace {

/// Also of the no-break spaces that come with text pasted from a web page.
std::string_view trimCell(std::string_view cell)
{
    constexpr std::string_view noBreakSpace = "\u00A0";
    for (;;) {
        if (cell.empty() || (cell.front() > ' ' && cell.back() > ' ')) {
            return cell;
        }
        cell = trim(cell);
        if (cell.starts_with(noBreakSpace)) {
            cell.remove_prefix(noBreakSpace.size());
        } else if (cell.ends_with(noBreakSpace)) {
            cell.remove_suffix(noBreakSpace.size());
        } else {
            return cell;
        }
    }
}

} // namespace

bool Cells::split(std::string_view text, char delimiter)
{
    m_text.clear();
    m_ends.clear();
    const auto addCell = [](void* letters, std::size_t count, void* self) {
        Cells& cells = *static_cast<Cells*>(self);
        cells.m_text += trimCell({static_cast<const char*>(letters), count});
        cells.m_ends.push_back(cells.m_text.size());
    };
    // Across lines the quoting must be regular, or a stray mark could pair with the next row's and make two rows one.
    const bool severalLines = text.find('\n') != std::string_view::npos;
    csv_parser parser{};
    csv_init(&parser, severalLines ? CSV_STRICT : 0);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> release(&parser, csv_free);
    csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser, text.size() + 1);
    if (csv_parse(&parser, text.data(), text.size(), addCell, nullptr, this) < text.size()) {
        return false;
    }
    // One more delimiter ends the last cell, unless that is inside quotes.
    const std::size_t ended = size();
    csv_parse(&parser, &delimiter, 1, addCell, nullptr, this);
    return size() > ended;
}

std::string_view Cells::operator[](std::size_t index) const
{
    if (index >= m_ends.size()) {
        return {};
    }
    const std::size_t start = index == 0 ? 0 : m_ends[index - 1];
    return {m_text.data() + start, m_ends[index] - start};
}

std::size_t Cells::filled() const
{
    const auto last = std::ranges::lower_bound(m_ends, m_text.size());
    return m_text.empty() ? 0 : static_cast<std::size_t>(last - m_ends.begin()) + 1;
}

std::string quotedCell(std::string_view text)
{
    std::string cell(2 * text.size() + 2, '\0');
    cell.resize(csv_write(cell.data(), cell.size(), text.data(), text.size()));
    return cell;
}

} // namespace kc
