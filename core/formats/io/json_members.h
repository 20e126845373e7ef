#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kc {

/// The members of a JSON object, still as text. It is ten times as fast as parsing, for files of millions of objects.
class JsonMembers {
public:
    struct Member {
        std::string_view key; ///< without its quotes
        std::string_view value;
    };

    JsonMembers();
    ~JsonMembers();

    /// False if the text is not a regular object; `parseItem` can then mend it or say what is wrong. Nested values are
    /// not checked. The members last until the next is read.
    bool read(std::string_view object);

    const std::vector<Member>& all() const { return m_members; }
    /// Empty if there is none.
    std::string_view operator[](std::string_view key) const;
    /// A value without any quotes, and with its escapes as they are.
    std::string_view word(std::string_view key) const;
    /// As `numberOf` gives it.
    std::optional<double> number(std::string_view key) const;

private:
    struct Parser;
    std::unique_ptr<Parser> m_parser;
    std::string m_padded; ///< the text, and the room that simdjson needs behind it
    std::vector<Member> m_members;
};

/// The text that a JSON string stands for; empty for any other value.
std::string decodeJsonString(std::string_view value);

} // namespace kc
