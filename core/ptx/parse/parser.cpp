#include "core/base/text.h"
#include "core/ptx/machine/addresses.h"
#include "core/ptx/parse/body.h"
#include "core/ptx/parse/declaration.h"

#include <fmt/core.h>

namespace kc::ptx {
namespace {

/// A function keeps the address of its first declaration, which calls above its body already use.
std::size_t declareFunction(Scope& scope, std::string_view name)
{
    std::vector<Function>& functions = scope.module().functions;
    const Symbol* const known = scope.find(name);
    if (known != nullptr && known->kind == Symbol::Address && regionOf(known->value) == CodeRegion) {
        return known->value - startOf(CodeRegion);
    }
    scope.declareInModule(name, {Symbol::Address, startOf(CodeRegion) + functions.size()});
    functions.emplace_back();
    return functions.size() - 1;
}

void parseTuning(Lexer& lexer, Function& function)
{
    while (lexer.peek().kind == Token::Directive) {
        const std::string_view directive = lexer.next().text;
        if (directive == ".pragma") {
            lexer.skipPast(";");
        } else if (lexer.peek().kind == Token::Number) {
            Word product = lexer.expectInteger();
            while (lexer.accept(",")) {
                product *= lexer.expectInteger();
            }
            if (directive == ".maxntid" || directive == ".reqntid") {
                function.maxThreads = product;
            }
        }
    }
}

void parseFunction(Lexer& lexer, Scope& scope, bool isKernel)
{
    Function function;
    function.isKernel = isKernel;
    scope.openFunction(function);
    function.results = parseParameters(lexer, scope, false);
    function.name = lexer.expectName();
    const std::size_t index = declareFunction(scope, function.name);
    function.parameters = parseParameters(lexer, scope, isKernel);
    parseTuning(lexer, function);
    if (!lexer.accept(";")) {
        parseBody(lexer, scope, function);
    }
    scope.close();
    if (Function& stored = scope.module().functions[index]; stored.code.empty()) {
        stored = std::move(function);
    }
}

void parseSourceFile(Lexer& lexer, Module& module)
{
    const auto number = static_cast<int>(lexer.expectInteger());
    const std::vector<std::string_view> parts = split(lexer.next().text, "\"/\\");
    module.sourceFiles[number] = parts.empty() ? module.fileName : parts.back();
}

/// Reads the directives that end with their line.
bool parseHeader(Lexer& lexer, Module& module)
{
    const int line = lexer.peek().line;
    if (lexer.accept(".target")) {
        const std::vector<std::string_view> number = split(lexer.expectName(), "sm_af");
        const double target = number.empty() ? 0 : parseNumber(number.front()).value_or(0);
        module.target = target > 0 && target < 1000 ? static_cast<int>(target) : 0;
    } else if (lexer.accept(".address_size")) {
        if (lexer.expectInteger() != 64) {
            lexer.fail("only 64-bit addresses are supported. Compile with -m64.");
        }
    } else if (lexer.accept(".file")) {
        parseSourceFile(lexer, module);
    } else if (!lexer.accept(".version")) {
        return false;
    }
    lexer.skipLine(line);
    return true;
}

void parseTopLevel(Lexer& lexer, Scope& scope)
{
    if (lexer.peek().kind != Token::Directive) {
        lexer.failExpecting("a PTX directive such as .version or .entry");
    }
    const std::string_view word = lexer.next().text.substr(1);
    if (word == "entry" || word == "func") {
        parseFunction(lexer, scope, word == "entry");
    } else if (const std::optional<Space> space = parseSpace(word)) {
        parseVariables(lexer, scope, *space);
    } else if (word == "section" || word == "pragma") {
        lexer.skipPast(word == "section" ? "}" : ";");
    } else if (word != "visible" && word != "extern" && word != "weak" && word != "common") {
        lexer.fail(fmt::format("the directive .{} is not supported.", word));
    }
}

} // namespace

Module parseModule(std::string_view text, const std::string& fileName)
{
    Module module;
    module.fileName = fileName;
    Lexer lexer(text, fileName);
    Scope scope(module);
    while (lexer.peek().kind != Token::End) {
        if (!parseHeader(lexer, module)) {
            parseTopLevel(lexer, scope);
        }
    }
    return module;
}

} // namespace kc::ptx
