#pragma once

#include <string>
#include <string_view>

namespace kc {

/// Text that starts like a formula gets an apostrophe in front, so that no spreadsheet runs it.
std::string escapeFormula(std::string_view text);
std::string_view unescapeFormula(std::string_view cell);

} // namespace kc
