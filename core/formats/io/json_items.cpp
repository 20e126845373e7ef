#include "core/formats/io/json_items.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/domain/units.h"
#include "core/formats/io/limits.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <future>
#include <utility>

namespace kc {
namespace {

/// Follows strings and brackets only; whether an item is valid JSON shows when it is parsed. A streaming parser would
/// stop at the first faulty item, and PyTorch's traces often have some.
class ItemCutter {
public:
    ItemCutter(Input& input, const std::function<void(const JsonItem&)>& visit) : m_input(input), m_visit(visit) {}

    void take(std::string_view block)
    {
        std::size_t itemStart = 0;
        for (std::size_t i = 0; i < block.size(); i = nextMark(block, i + 1)) {
            const char letter = block[i];
            m_line += letter == '\n' ? 1 : 0;
            if (m_inString) {
                takeInString(letter);
            } else if (letter == '"') {
                startString();
            } else if (letter == '{' || letter == '[') {
                itemStart = open(letter) ? i : itemStart;
            } else if ((letter == '}' || letter == ']') && close(letter)) {
                endItem(block.substr(itemStart, i + 1 - itemStart));
            }
        }
        if (m_inItem && m_item.append(block.substr(itemStart)).size() > limits::documentBytes) {
            fail(fmt::format("one entry is larger than the limit of {}. Is this the right file?",
                             formatBytes(limits::documentBytes)));
        }
    }

    void finish() const
    {
        // The trace format lets a bare array go without its closing bracket.
        if (m_inString || (!m_open.empty() && m_open != "[")) {
            fail("the JSON is cut short. Copy the file again, or let the program that writes it finish.");
        }
    }

private:
    bool inList() const { return m_open.size() <= 2 && (m_open == "{[" || m_open == "["); }

    /// Passes over the letters of an item that mean nothing to the cutter, which are nearly all.
    std::size_t nextMark(std::string_view block, std::size_t from) const
    {
        if (!m_inItem || m_escaped) {
            return from;
        }
        static constexpr auto marks = [] {
            std::array<bool, 256> table{};
            for (const char mark : std::string_view("\"\\{}[]\n")) {
                table[static_cast<unsigned char>(mark)] = true;
            }
            return table;
        }();
        while (from < block.size() && !marks[static_cast<unsigned char>(block[from])]) {
            ++from;
        }
        return from;
    }

    void startString()
    {
        m_inString = true;
        if (m_open.size() == 1 && m_open[0] == '{') {
            m_key.clear();
        }
    }

    /// `last` is the part of it in this block, which is most often all.
    void endItem(std::string_view last)
    {
        m_visit({m_open == "[" ? "" : std::string_view(m_key),
                 m_item.empty() ? last : std::string_view(m_item.append(last)), m_itemLine});
        m_item.clear();
    }

    void takeInString(char letter)
    {
        constexpr std::size_t longestKey = 64;
        m_inString = m_escaped || letter != '"';
        m_escaped = !m_escaped && letter == '\\';
        if (m_inString && m_open.size() == 1 && m_key.size() < longestKey) {
            m_key += letter;
        }
    }

    /// True if an item starts here.
    bool open(char bracket)
    {
        const bool starts = bracket == '{' && inList();
        if (starts) {
            m_inItem = true;
            m_itemLine = m_line;
        }
        m_open += bracket;
        if (m_open.size() > limits::jsonDepth) {
            fail(fmt::format("the JSON is nested deeper than the limit of {}. Is this the right file?",
                             limits::jsonDepth));
        }
        return starts;
    }

    /// True if an item ends here.
    bool close(char bracket)
    {
        if (!m_open.ends_with(bracket == '}' ? '{' : '[')) {
            fail(fmt::format("not valid JSON: this {} closes nothing. Write the file again.", bracket));
        }
        m_open.pop_back();
        return inList() && std::exchange(m_inItem, false);
    }

    [[noreturn]] void fail(std::string_view cause) const
    {
        throw Error(fmt::format("{}:{}: {}", m_input.name(), m_line, cause));
    }

    Input& m_input;
    const std::function<void(const JsonItem&)>& m_visit;
    std::string m_open; ///< the brackets not yet closed
    std::string m_key;  ///< the last string of the outermost object
    std::string m_item;
    std::size_t m_line = 1;
    std::size_t m_itemLine = 1;
    bool m_inString = false;
    bool m_escaped = false;
    bool m_inItem = false;
};

/// Copies of items, which outlive the block that they were cut from.
class ItemBatch {
public:
    void add(const JsonItem& item)
    {
        m_text.append(item.list).append(item.text);
        m_items.push_back({item.list.size(), item.text.size(), item.line});
    }

    std::size_t bytes() const { return m_text.size(); }

    void drain(const std::function<void(const JsonItem&)>& visit)
    {
        std::string_view rest = m_text;
        for (const auto& [listBytes, textBytes, line] : m_items) {
            visit({rest.substr(0, listBytes), rest.substr(listBytes, textBytes), line});
            rest.remove_prefix(listBytes + textBytes);
        }
        m_text.clear();
        m_items.clear();
    }

private:
    std::string m_text;
    std::vector<std::array<std::size_t, 3>> m_items;
};

/// PyTorch writes fractions in the user's locale, as in "blocks per SM": 7,5. No digit can follow a member's comma.
std::string withDecimalPoints(std::string text)
{
    for (std::size_t key = text.find("\":"); key != std::string::npos; key = text.find("\":", key + 2)) {
        const std::size_t digits = text.find_first_not_of(" -", key + 2);
        const std::size_t comma = text.find_first_not_of("0123456789", digits);
        if (comma != std::string::npos && comma > digits && text[comma] == ',' &&
            std::isdigit(static_cast<unsigned char>(text[comma + 1])) != 0) {
            text[comma] = '.';
        }
    }
    return text;
}

/// Python and Google Benchmark write NaN and Infinity, which JSON lacks.
std::string withNullForNonFinite(std::string_view text)
{
    constexpr auto words = std::to_array<std::string_view>({"NaN", "-NaN", "Infinity", "-Infinity"});
    std::string json;
    for (bool inString = false; !text.empty();) {
        const auto* word =
            inString ? words.end() : std::ranges::find_if(words, [&](auto one) { return text.starts_with(one); });
        const std::string_view piece = word != words.end() ? *word : text.substr(0, text.starts_with('\\') ? 2 : 1);
        json += word != words.end() ? "null" : piece;
        inString = inString != (piece == "\"");
        text.remove_prefix(piece.size());
    }
    return json;
}

} // namespace

void forEachJsonItem(Input& input, const std::function<void(const JsonItem&)>& visit)
{
    ItemCutter cutter(input, visit);
    for (std::string_view block = input.nextBlock(); !block.empty(); block = input.nextBlock()) {
        cutter.take(block);
    }
    cutter.finish();
}

void forEachJsonItemAside(Input& input, const std::function<void(const JsonItem&)>& visit)
{
    constexpr std::size_t batchBytes = 2 * limits::mebibytes;
    ItemBatch filling;
    ItemBatch draining;
    std::future<void> visiting; // last, so that an exception waits for it before the batches go
    const auto awaitVisits = [&] {
        if (visiting.valid()) {
            visiting.get();
        }
    };
    forEachJsonItem(input, [&](const JsonItem& item) {
        filling.add(item);
        if (filling.bytes() >= batchBytes) {
            awaitVisits();
            std::swap(filling, draining);
            visiting = std::async(std::launch::async, [&] { draining.drain(visit); });
        }
    });
    awaitVisits();
    filling.drain(visit);
}

nlohmann::json parseItem(const Input& input, const JsonItem& item)
{
    if (nlohmann::json entry = nlohmann::json::parse(item.text, nullptr, false); !entry.is_discarded()) {
        return entry;
    }
    try {
        return nlohmann::json::parse(withDecimalPoints(withNullForNonFinite(item.text)));
    } catch (const nlohmann::json::exception& error) {
        constexpr std::size_t longest = 160;
        const std::string_view message = error.what();
        throw Error(fmt::format("{}:{}: the entry that starts here is not valid JSON: {}. Fix or remove it.",
                                input.name(), item.line, excerpt(message.substr(message.find("] ") + 2), longest)));
    }
}

bool startsJson(std::string_view start)
{
    std::string_view text = trim(start);
    text = text.starts_with('[') ? trim(text.substr(1)) : text;
    return text.starts_with('{') && trim(text.substr(1)).starts_with('"');
}

const nlohmann::json& memberOf(const nlohmann::json& object, std::string_view key)
{
    static const nlohmann::json none;
    const auto found = object.find(key);
    return found == object.end() ? none : *found;
}

std::optional<double> numberOf(const nlohmann::json& value)
{
    const std::optional<double> number = value.is_number() ? value.get<double>() : parseNumber(textOf(value));
    return number >= 0.0 && *number <= limits::figure ? number : std::nullopt;
}

std::string textOf(const nlohmann::json& value)
{
    return value.is_string() ? std::string(trim(value.get_ref<const std::string&>())) : "";
}

} // namespace kc
