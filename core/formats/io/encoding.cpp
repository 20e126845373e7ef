#include "core/formats/io/encoding.h"

#include "core/base/error.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>

namespace kc {
namespace {

bool isContinuation(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

} // namespace

Transcoder::Transcoder(const char* encoding, std::size_t unitBytes)
    : m_iconv(iconv_open("UTF-8", encoding)), m_unitBytes(unitBytes)
{
    if (reinterpret_cast<std::intptr_t>(m_iconv) == -1) {
        throw Error(std::string("This system cannot read ") + encoding + " text. Save the file as UTF-8.");
    }
}

Transcoder::~Transcoder()
{
    iconv_close(m_iconv);
}

void Transcoder::append(std::string_view block, std::string& utf8)
{
    m_waiting.append(block);
    char* from = m_waiting.data();
    std::size_t left = m_waiting.size();
    std::array<char, 4096> chunk{};
    for (int fault = 0; left > 0 && fault != EINVAL;) {
        char* to = chunk.data();
        std::size_t room = chunk.size();
        fault = iconv(m_iconv, &from, &left, &to, &room) == static_cast<std::size_t>(-1) ? errno : 0;
        utf8.append(chunk.data(), to);
        if (fault == EILSEQ) {
            const std::size_t skipped = std::min(left, m_unitBytes);
            utf8.append("\uFFFD");
            from += skipped;
            left -= skipped;
        }
    }
    m_waiting.erase(0, m_waiting.size() - left);
}

WideEncoding wideEncodingOf(std::string_view start)
{
    using namespace std::string_view_literals;
    if (start.starts_with("\xFF\xFE\0\0"sv)) {
        return {"UTF-32LE", 4};
    }
    if (start.starts_with("\0\0\xFE\xFF"sv)) {
        return {"UTF-32BE", 4};
    }
    const auto zerosAt = [&](std::size_t at) {
        return start.size() >= 4 && start[at] == 0 && start[at + 2] == 0 && start[1 - at] != 0 && start[3 - at] != 0;
    };
    if (start.starts_with("\xFF\xFE") || zerosAt(1)) {
        return {"UTF-16LE", 2};
    }
    return start.starts_with("\xFE\xFF") || zerosAt(0) ? WideEncoding{"UTF-16BE", 2} : WideEncoding{};
}

bool isUtf8(std::string_view text)
{
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto lead = static_cast<unsigned char>(text[i]);
        if (lead < 0x80U) {
            continue;
        }
        const std::string_view rest = text.substr(i + 1, static_cast<std::size_t>(std::countl_one(lead) - 1));
        if (lead < 0xC2U || lead > 0xF4U || std::ranges::count_if(rest, isContinuation) != std::countl_one(lead) - 1) {
            return false;
        }
        i += rest.size();
    }
    return true;
}

std::string fromWindows1252(std::string_view text)
{
    std::string utf8;
    Transcoder("WINDOWS-1252", 1).append(text, utf8);
    return utf8;
}

std::string withoutColours(std::string_view text)
{
    constexpr std::string_view introducer = "\x1b[";
    std::string plain;
    for (std::size_t code = text.find(introducer); code != std::string_view::npos; code = text.find(introducer)) {
        plain += text.substr(0, code);
        const std::size_t last = text.find_first_not_of("0123456789;", code + introducer.size());
        text.remove_prefix(last == std::string_view::npos ? text.size() : last + (text[last] > 0 ? 1 : 0));
    }
    return plain.append(text);
}

std::string printableText(std::string_view text)
{
    std::string shown(text);
    std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, ' ');
    return shown;
}

std::string excerpt(std::string_view text, std::size_t longest)
{
    std::size_t length = std::min(text.size(), longest);
    while (length > 0 && length < text.size() && isContinuation(text[length])) {
        --length;
    }
    return '"' + printableText(text.substr(0, length)) + (length < text.size() ? "…\"" : "\"");
}

} // namespace kc
