#include "core/formats/table/writer.h"

#include "core/base/spreadsheet.h"
#include "core/base/text.h"
#include "core/formats/io/cells.h"
#include "core/formats/table/columns.h"

namespace kc {
namespace {

std::string csvText(std::string_view text)
{
    const std::string escaped = escapeFormula(text);
    return escaped.find_first_of(",;\t\"\r\n#") == std::string::npos ? escaped : quotedCell(escaped);
}

struct CellWriter {
    std::string operator()(std::monostate /*unknown*/) const { return {}; }
    std::string operator()(double number) const { return formatNumber(number); }
    std::string operator()(bool flag) const { return flag ? "true" : "false"; }
    std::string operator()(const std::string& text) const { return csvText(text); }
    std::string operator()(const Dim3& shape) const { return formatDim3(shape); }
};

} // namespace

std::string tableHeader(std::span<const std::string> stalls)
{
    std::string line;
    for (const Column& column : measurementColumns()) {
        line.append(column.name).push_back(',');
    }
    for (const std::string& reason : stalls) {
        line.append(csvText(std::string(stallPrefix) + reason)).push_back(',');
    }
    line.back() = '\n';
    return line;
}

std::string tableRow(const Measurement& row, std::span<const std::string> stalls)
{
    std::string line;
    for (const Column& column : measurementColumns()) {
        line.append(std::visit(CellWriter(), column.get(row))).push_back(',');
    }
    for (const std::string& reason : stalls) {
        const std::optional<double> ratio = row.counters.stall(reason);
        line.append(ratio ? formatNumber(*ratio) : "").push_back(',');
    }
    line.back() = '\n';
    return line;
}

} // namespace kc
