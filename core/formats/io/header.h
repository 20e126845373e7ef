#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kc {

/// A column's name without case, spacing or punctuation: "Time (µs)" and "time_us" are both "time_us".
std::string columnKey(std::string_view name);
/// A key without the breaks between its words, so that "Grd X" is "GrdX".
std::string lettersOf(std::string key);

/// Of a line whose commonest separator is its delimiter.
std::size_t countColumns(std::string_view line);

/// A line, taken for the header of a table. Its commonest separator is the delimiter.
class Header {
public:
    Header() = default;
    explicit Header(std::string_view line);

    char delimiter() const { return m_delimiter; }
    std::size_t size() const { return m_names.size(); }
    /// As written.
    const std::vector<std::string>& names() const { return m_names; }
    const std::vector<std::string>& keys() const { return m_keys; }

    /// The first column with the key of `name`, or else with its letters.
    std::optional<std::size_t> find(std::string_view name) const;
    /// The column of the first of `names` that is there.
    std::optional<std::size_t> findAny(std::initializer_list<std::string_view> names) const;
    bool has(std::initializer_list<std::string_view> names) const;

private:
    char m_delimiter = ',';
    std::vector<std::string> m_names;
    std::vector<std::string> m_keys;
    std::vector<std::string> m_letters;
};

} // namespace kc
