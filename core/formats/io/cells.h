#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kc {

/// The cells of one row of delimited text, unquoted and trimmed.
class Cells {
public:
    /// False if a quoted cell has not ended with `text`; the cells before it are kept.
    bool split(std::string_view text, char delimiter);

    std::size_t size() const { return m_ends.size(); }
    /// Empty past the end of the row.
    std::string_view operator[](std::size_t index) const;
    /// The number of cells up to the last that is not empty.
    std::size_t filled() const;

private:
    std::string m_text;
    std::vector<std::size_t> m_ends;
};

/// In quotation marks, as a cell that holds a delimiter needs.
std::string quotedCell(std::string_view text);

} // namespace kc
