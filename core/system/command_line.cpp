#include "core/system/command_line.h"

#include "core/base/error.h"

#include <fmt/core.h>

namespace kc {

std::vector<std::string> splitCommand(std::string_view command)
{
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (const char c : command) {
        if (quote == 0 && (c == ' ' || c == '\t')) {
            inWord = false;
            continue;
        }
        if (!inWord) {
            words.emplace_back();
            inWord = true;
        }
        if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    if (quote != 0) {
        throw UsageError(fmt::format("The command `{}` leaves a quote open.", command));
    }
    return words;
}

} // namespace kc
