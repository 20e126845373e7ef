#pragma once

#include <string>
#include <string_view>

namespace kc {

/// Turns a stream in another encoding into UTF-8. What is not valid in that encoding becomes U+FFFD.
class Transcoder {
public:
    /// `encoding` is iconv's name for it, and `unitBytes` the size of its code units.
    Transcoder(const char* encoding, std::size_t unitBytes);
    Transcoder(const Transcoder&) = delete;
    Transcoder& operator=(const Transcoder&) = delete;
    ~Transcoder();

    /// A character that the end of `block` cuts is held back for the next.
    void append(std::string_view block, std::string& utf8);

private:
    void* m_iconv;
    std::size_t m_unitBytes;
    std::string m_waiting;
};

struct WideEncoding {
    const char* name = nullptr; ///< null for an encoding of single bytes
    std::size_t unitBytes = 1;
};

/// UTF-16 or UTF-32, known by a byte order mark or by the zeros beside ASCII letters.
WideEncoding wideEncodingOf(std::string_view start);

bool isUtf8(std::string_view text);
std::string fromWindows1252(std::string_view text);
std::string withoutColours(std::string_view text);
/// With spaces for the control characters, which would command a terminal.
std::string printableText(std::string_view text);

/// A stretch of a user's file, in quotes and short enough for a message.
std::string excerpt(std::string_view text, std::size_t longest = 60);

} // namespace kc
