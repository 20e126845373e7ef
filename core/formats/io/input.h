#pragma once

#include "core/base/progress.h"
#include "core/formats/io/byte_stream.h"
#include "core/formats/io/encoding.h"

#include <optional>

namespace kc {

/// A file being read: unpacked, in UTF-8, with its place for messages. Reading reports progress and can be stopped.
/// A view that it gives lasts until it is next read or peeked into.
class Input {
public:
    explicit Input(const std::filesystem::path& file, Progress progress = {});
    Input(std::string name, const std::string& content, Progress progress = {});

    const std::string& name() const { return m_bytes.name(); }
    /// The file, if it is on disk just as it is read here.
    std::optional<std::filesystem::path> plainFile() const;
    const Progress& progress() const { return m_progress; }

    /// Up to `bytes` of what comes next, which stays unread.
    std::string_view peek(std::size_t bytes);
    /// Ends at LF, CRLF or CR, which is left off. A line that is not UTF-8 is taken for Windows-1252.
    /// A terminal's colour codes are dropped.
    std::optional<std::string_view> nextLine();
    /// Any amount of what comes next; empty at the end.
    std::string_view nextBlock();
    /// All that is left. Throws an Error if that is over `limit` bytes.
    std::string rest(std::size_t limit);

    /// The number of the last line read.
    std::size_t line() const { return m_line; }
    /// "runs.csv:14", or the name alone before the first line and after the last.
    std::string place() const;
    /// Throws an Error that gives the place. `cause` is whole sentences, and ends with the remedy.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    void start();
    bool fill();
    std::string_view unread() const { return std::string_view(m_buffer).substr(m_position); }

    ByteStream m_bytes;
    bool m_onDisk = false;
    Progress m_progress;
    std::optional<Transcoder> m_transcoder;
    std::string m_buffer;
    std::size_t m_position = 0;
    std::size_t m_line = 0;
    bool m_ended = false;
    std::string m_recoded;
};

/// Takes the first line off `text` and gives it without its end.
std::string_view takeLine(std::string_view& text);

} // namespace kc
