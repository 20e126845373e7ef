#include "core/base/spreadsheet.h"

#include "core/base/text.h"

namespace kc {
namespace {

bool startsFormula(std::string_view text)
{
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

} // namespace

std::string escapeFormula(std::string_view text)
{
    return (startsFormula(text) ? "'" : "") + std::string(text);
}

std::string_view unescapeFormula(std::string_view cell)
{
    return cell.starts_with('\'') && startsFormula(cell) ? cell.substr(1) : cell;
}

} // namespace kc
