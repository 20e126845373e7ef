#include "core/formats/io/input.h"

#include "core/base/error.h"
#include "core/domain/units.h"
#include "core/formats/io/limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

constexpr std::string_view byteOrderMark = "\uFEFF";

std::size_t lineLength(std::string_view text, std::size_t from = 0)
{
    const auto* end = std::find_if(text.begin() + from, text.end(), [](char c) { return c == '\n' || c == '\r'; });
    return static_cast<std::size_t>(end - text.begin());
}

} // namespace

std::string_view takeLine(std::string_view& text)
{
    const std::string_view line = text.substr(0, lineLength(text));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    return line;
}

Input::Input(const std::filesystem::path& file, Progress progress)
    : m_bytes(file), m_onDisk(true), m_progress(std::move(progress))
{
    start();
}

Input::Input(std::string name, const std::string& content, Progress progress)
    : m_bytes(std::move(name), content), m_progress(std::move(progress))
{
    start();
}

void Input::start()
{
    const std::string_view first = m_bytes.next();
    if (const WideEncoding wide = wideEncodingOf(first); wide.name) {
        m_transcoder.emplace(wide.name, wide.unitBytes).append(first, m_buffer);
    } else {
        m_buffer = first;
    }
    m_position = m_buffer.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
}

bool Input::fill()
{
    const std::string_view block = m_bytes.next();
    if (block.empty()) {
        return false;
    }
    m_buffer.erase(0, m_position);
    m_position = 0;
    if (m_transcoder) {
        m_transcoder->append(block, m_buffer);
    } else {
        m_buffer.append(block);
    }
    m_progress.advance(m_bytes.fraction());
    return true;
}

std::optional<std::filesystem::path> Input::plainFile() const
{
    return m_onDisk && !m_bytes.packed() ? std::optional<std::filesystem::path>(name()) : std::nullopt;
}

std::string_view Input::peek(std::size_t bytes)
{
    while (unread().size() < bytes && fill()) {
    }
    return unread().substr(0, bytes);
}

std::optional<std::string_view> Input::nextLine()
{
    // The line's end is known once a byte follows it, since CR may be half of CRLF.
    std::size_t length = lineLength(unread());
    while (length + 1 >= unread().size() && length <= limits::lineBytes && fill()) {
        length = lineLength(unread(), length);
    }
    if (unread().empty()) {
        m_ended = true;
        return std::nullopt;
    }
    ++m_line;
    if (length > limits::lineBytes) {
        fail(fmt::format("the line is longer than the limit of {}. Is this the right file?",
                         formatBytes(limits::lineBytes)));
    }
    std::string_view text = unread().substr(0, length);
    std::string_view after = unread().substr(length);
    takeLine(after);
    m_position = m_buffer.size() - after.size();

    if (text.starts_with(byteOrderMark)) { // files joined with cat keep theirs
        text.remove_prefix(byteOrderMark.size());
    }
    if (!isUtf8(text)) {
        m_recoded = fromWindows1252(text);
        text = m_recoded;
    }
    if (text.find('\x1b') != std::string_view::npos) {
        m_recoded = withoutColours(text);
        text = m_recoded;
    }
    return text;
}

std::string_view Input::nextBlock()
{
    peek(1);
    const std::string_view block = unread();
    m_position = m_buffer.size();
    return block;
}

std::string Input::rest(std::size_t limit)
{
    std::string text;
    for (std::string_view block = nextBlock(); !block.empty(); block = nextBlock()) {
        if (text.append(block).size() > limit) {
            fail(
                fmt::format("it is larger than the limit of {} for its format. Split it, or unpack it if it is packed.",
                            formatBytes(static_cast<Bytes>(limit))));
        }
    }
    return text;
}

std::string Input::place() const
{
    return m_line == 0 || m_ended ? name() : fmt::format("{}:{}", name(), m_line);
}

void Input::fail(std::string_view cause) const
{
    throw Error(fmt::format("{}: {}", place(), cause));
}

} // namespace kc
