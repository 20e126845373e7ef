#include "core/domain/kernel_names.h"

#include "core/base/text.h"

#include <cxxabi.h>

#include <algorithm>
#include <memory>

namespace kc {
namespace {

bool isNameLetter(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_' || letter == '$';
}

/// The spelling of an anonymous namespace that `text` ends with, if any. Nsight Compute may drop the opening bracket.
std::string_view anonymousAtEnd(std::string_view text)
{
    for (const std::string_view spelling : {"(anonymous namespace)", "<unnamed>", "unnamed>"}) {
        const bool endsSo = text.ends_with(spelling);
        if (endsSo && (text == spelling || !isNameLetter(text[text.size() - spelling.size() - 1]))) {
            return spelling;
        }
    }
    return {};
}

/// Takes a closing bracket, its opening one and all between off the end of `text`, and gives them.
std::string_view takeBrackets(std::string_view& text, char open, char close)
{
    int depth = 0;
    for (std::size_t i = text.size(); text.ends_with(close) && i-- > 1;) {
        const bool stray = anonymousAtEnd(text.substr(0, i + 1)) == "unnamed>";
        depth += (text[i] == close && !stray ? 1 : 0) - (text[i] == open ? 1 : 0);
        if (depth == 0) {
            const std::string_view bracketed = text.substr(i);
            text.remove_suffix(bracketed.size());
            return bracketed;
        }
    }
    return {};
}

struct NameParts {
    std::string_view base;
    std::string_view templateArguments{};
};

/// Works from the right, since return types and namespaces are the least regular part.
NameParts partsOf(std::string_view name)
{
    std::string_view rest = name;
    const bool called = !takeBrackets(rest, '(', ')').empty();
    const std::string_view arguments = takeBrackets(rest, '<', '>');
    takeBrackets(rest, '[', ']'); // Numba's tags
    const auto length = std::ranges::find_if_not(rest.rbegin(), rest.rend(), isNameLetter) - rest.rbegin();
    const std::string_view base = rest.substr(rest.size() - static_cast<std::size_t>(length));
    rest.remove_suffix(base.size());
    const bool signature = rest.empty() || rest.ends_with("::") || (rest.ends_with(' ') && (called || rest == "void "));
    return signature && !base.empty() ? NameParts{base, arguments} : NameParts{name};
}

std::string withoutNamespaces(std::string_view text)
{
    std::string result;
    for (std::size_t scope = text.find("::"); scope != std::string_view::npos; scope = text.find("::")) {
        std::string_view before = text.substr(0, scope);
        const bool named = !before.empty() && isNameLetter(before.back());
        const std::string_view anonymous = anonymousAtEnd(before);
        before.remove_suffix(anonymous.size());
        while (named && !before.empty() && isNameLetter(before.back())) {
            before.remove_suffix(1);
        }
        result.append(before).append(named || !anonymous.empty() ? "" : "::");
        text.remove_prefix(scope + 2);
    }
    return result.append(text);
}

} // namespace

std::string demangle(std::string_view symbol)
{
    std::string text(trim(symbol));
    if (!text.starts_with("_Z")) {
        return text;
    }
    const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(text.c_str(), nullptr, nullptr, nullptr),
                                                       std::free);
    return plain ? plain.get() : text;
}

std::string baseKernelName(std::string_view name)
{
    return std::string(partsOf(name).base);
}

std::string shortKernelName(std::string_view name, std::size_t mostLetters)
{
    const NameParts parts = partsOf(name);
    std::string text(parts.base);
    if (!parts.templateArguments.empty()) {
        text = withoutNamespaces(text.append(parts.templateArguments));
    }
    if (text.size() <= mostLetters) {
        return text;
    }
    const bool inArguments = parts.base.size() + 2 < mostLetters;
    std::size_t length = mostLetters - std::min<std::size_t>(mostLetters, inArguments ? 2 : 1);
    while (length > 0 && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) {
        --length;
    }
    return text.erase(length).append(inArguments ? "…>" : "…");
}

} // namespace kc
