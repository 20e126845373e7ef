#include "core/ptx/parse/lexer.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace kc::ptx {
namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isWordCharacter(char c)
{
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%' ||
           c == '.';
}

std::optional<Literal> literalInBase(Literal::Kind kind, std::string_view digits, int base)
{
    Literal literal{kind};
    const char* const end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, literal.bits, base);
    return error == std::errc{} && stop == end ? std::optional(literal) : std::nullopt;
}

std::optional<Literal> parseLiteral(std::string_view text)
{
    const std::string prefix = lower(text.substr(0, 2));
    if (prefix == "0f" || prefix == "0d") {
        return literalInBase(prefix == "0f" ? Literal::Single : Literal::Double, text.substr(2), 16);
    }
    if (text.ends_with('U')) {
        text.remove_suffix(1);
    }
    if (prefix == "0x" || prefix == "0b") {
        return literalInBase(Literal::Integer, text.substr(2), prefix == "0x" ? 16 : 2);
    }
    if (text.find_first_of(".eE") == std::string_view::npos) {
        return literalInBase(Literal::Integer, text, text.starts_with('0') ? 8 : 10);
    }
    const std::optional<double> real = parseNumber(text);
    return real ? std::optional(Literal{Literal::Double, std::bit_cast<std::uint64_t>(*real)}) : std::nullopt;
}

} // namespace

Lexer::Lexer(std::string_view text, std::string fileName) : m_rest(text), m_fileName(std::move(fileName))
{
    scan();
}

Token Lexer::next()
{
    const Token token = m_token;
    if (token.kind == Token::End) {
        fail("the file ends in the middle of a statement. It may have been cut short.");
    }
    m_lastLine = token.line;
    scan();
    return token;
}

bool Lexer::accept(std::string_view text)
{
    if (m_token.text != text) {
        return false;
    }
    next();
    return true;
}

void Lexer::expect(std::string_view text)
{
    if (!accept(text)) {
        failExpecting(fmt::format("\"{}\"", text));
    }
}

std::string_view Lexer::expectName()
{
    if (m_token.kind != Token::Name) {
        failExpecting("a name");
    }
    return next().text;
}

std::uint64_t Lexer::expectInteger()
{
    const Literal literal = readLiteral(*this);
    if (literal.kind != Literal::Integer) {
        fail("expected a whole number.");
    }
    return literal.bits;
}

void Lexer::skipLine(int line)
{
    while (m_token.kind != Token::End && m_token.line == line) {
        next();
    }
}

void Lexer::skipPast(std::string_view text)
{
    while (next().text != text) {
    }
}

void Lexer::fail(const std::string& message) const
{
    throw Error(fmt::format("{}:{}: {}", m_fileName, m_lastLine, message));
}

void Lexer::failExpecting(std::string_view what) const
{
    constexpr std::size_t mostShown = 40;
    std::string shown(m_token.text.substr(0, mostShown));
    std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
    throw Error(fmt::format("{}:{}: expected {}, but found {}.", m_fileName, m_token.line, what,
                            m_token.kind == Token::End ? "the end of the file" : '"' + shown + '"'));
}

void Lexer::skipBlanks()
{
    for (;;) {
        std::size_t length = m_rest.find_first_not_of(std::string_view(" \t\r\n\0", 5));
        if (m_rest.starts_with("//")) {
            length = m_rest.find('\n');
        } else if (m_rest.starts_with("/*")) {
            length = std::min(m_rest.find("*/", 2), m_rest.size()) + 2;
        }
        const std::string_view blank = m_rest.substr(0, length);
        if (blank.empty()) {
            return;
        }
        m_line += static_cast<int>(std::ranges::count(blank, '\n'));
        m_rest.remove_prefix(blank.size());
    }
}

std::size_t Lexer::wordLength() const
{
    const bool decimal = isDigit(m_rest[0]) && m_rest.substr(1, 1).find_first_of("xXfFdD") != 0;
    std::size_t length = 1;
    while (length < m_rest.size()) {
        const char c = m_rest[length];
        const bool exponentSign = decimal && (c == '-' || c == '+') && (m_rest[length - 1] | ' ') == 'e';
        if (m_rest.substr(length, 2) == "::") {
            length += 2;
        } else if (exponentSign || (isWordCharacter(c) && (c != '.' || m_rest[0] != '.'))) {
            ++length;
        } else {
            break;
        }
    }
    return length;
}

void Lexer::scan()
{
    skipBlanks();
    Token::Kind kind = Token::Mark;
    std::size_t length = 1;
    if (m_rest.empty()) {
        kind = Token::End;
    } else if (m_rest[0] == '"') {
        kind = Token::String;
        length = std::min(m_rest.find_first_of("\"\n", 1), m_rest.size()) + 1;
    } else if (isWordCharacter(m_rest[0])) {
        kind = m_rest[0] == '.' ? Token::Directive : (isDigit(m_rest[0]) ? Token::Number : Token::Name);
        length = wordLength();
    }
    m_token = {kind, m_rest.substr(0, length), m_line};
    m_rest.remove_prefix(m_token.text.size());
}

Literal readLiteral(Lexer& lexer)
{
    const bool negative = lexer.accept("-");
    std::optional<Literal> literal =
        lexer.peek().kind == Token::Number ? parseLiteral(lexer.peek().text) : std::nullopt;
    if (!literal) {
        lexer.failExpecting("a number");
    }
    lexer.next();
    if (negative) {
        const std::uint64_t signBit = std::uint64_t{1} << (literal->kind == Literal::Single ? 31 : 63);
        literal->bits = literal->kind == Literal::Integer ? -literal->bits : literal->bits ^ signBit;
    }
    return *literal;
}

} // namespace kc::ptx
