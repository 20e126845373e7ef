#pragma once

#include "core/base/progress.h"

#include <nlohmann/json_fwd.hpp>

#include <vector>

namespace kc {

using Json = nlohmann::ordered_json;

/// Warnings, and on a terminal a progress line, go to standard error. Ctrl-C asks the job to stop; a second one kills.
Progress consoleProgress();
/// Writes a line to standard error.
void printMessage(std::string_view message);

/// Names come from users' files, and a control character in one would command the terminal.
std::string printable(std::string text);

/// These write to standard output.
void printLine(std::string_view line = {});
void printJson(const Json& value);

/// Text in aligned columns.
class TextTable {
public:
    /// A heading that starts with ">" is that of a column aligned to the right.
    explicit TextTable(std::vector<std::string> headings);

    void add(std::vector<std::string> cells);
    void print() const;

private:
    std::vector<bool> m_right;
    std::vector<std::vector<std::string>> m_rows;
};

} // namespace kc
