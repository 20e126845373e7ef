#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kc::ptx {

struct Token {
    enum Kind { End, Name, Directive, Number, String, Mark };

    Kind kind = End;
    std::string_view text;
    int line = 0;
};

/// Reads PTX one token ahead. An opcode and its modifiers are one Name.
class Lexer {
public:
    Lexer(std::string_view text, std::string fileName);

    const Token& peek() const { return m_token; }
    Token next();
    /// Consumes the next token if it reads `text`.
    bool accept(std::string_view text);
    void expect(std::string_view text);
    std::string_view expectName();
    /// An integer literal, with any minus sign.
    std::uint64_t expectInteger();

    void skipLine(int line);
    void skipPast(std::string_view text);

    /// Throws an Error that names the file and the line of the last token read.
    [[noreturn]] void fail(const std::string& message) const;
    [[noreturn]] void failExpecting(std::string_view what) const;

private:
    void skipBlanks();
    std::size_t wordLength() const;
    void scan();

    std::string_view m_rest;
    std::string m_fileName;
    int m_line = 1;
    int m_lastLine = 1;
    Token m_token;
};

/// A literal as written. What its bits are depends on the type that it is read as.
struct Literal {
    enum Kind { Integer, Single, Double };

    Kind kind = Integer;
    std::uint64_t bits = 0;
};

Literal readLiteral(Lexer& lexer);

} // namespace kc::ptx
