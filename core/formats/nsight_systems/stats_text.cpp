// What `nsys stats` prints by default: tables whose columns stand under runs of dashes. They are read as the CSV that
// they would have been, line for line.

#include "core/base/text.h"
#include "core/domain/units.h"
#include "core/formats/formats.h"
#include "core/formats/io/cells.h"
#include "core/formats/io/limits.h"
#include "core/formats/profile_values.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

/// Where each column starts, if the line is a ruler.
std::vector<std::size_t> rulerStarts(std::string_view line)
{
    std::vector<std::size_t> starts;
    if (line.find_first_not_of("- ") == std::string_view::npos) {
        for (const std::string_view dashes : split(line, " ")) {
            // A heading that was pasted without its indent starts one place early.
            starts.push_back(std::max<std::size_t>(static_cast<std::size_t>(dashes.data() - line.data()), 1) - 1);
        }
    }
    return starts;
}

std::string asCsvRow(std::string_view line, std::span<const std::size_t> starts)
{
    std::string row;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const std::size_t end = i + 1 < starts.size() ? starts[i + 1] : line.size();
        row.append(i == 0 ? "" : ",").append(quotedCell(line.substr(0, end).substr(std::min(starts[i], line.size()))));
    }
    return row;
}

/// As each row does, and no title or note.
bool startsWithFigures(std::string_view line)
{
    const std::vector<std::string_view> words = split(line, " ");
    return words.size() > 1 && isFigure(words[0]) && isFigure(words[1]);
}

void readStatsText(Input& input, const ReadOptions& options, Sink& sink)
{
    std::string csv;
    std::string previous;
    std::vector<std::size_t> columns;
    bool shortened = false;
    bool trace = false; // which says more than a summary beside it
    while (const std::optional<std::string_view> written = input.nextLine()) {
        const std::string line = withPlainSpaces(*written);
        if (std::vector<std::size_t> ruler = rulerStarts(line); ruler.size() > 2 && !csv.empty()) {
            columns = std::move(ruler);
            csv.resize(csv.find_last_of('\n', csv.size() - 2) + 1);
            csv += asCsvRow(previous, columns) + '\n';
            trace = trace || previous.find(" GrdX ") != std::string::npos;
        } else if (!columns.empty() && startsWithFigures(line)) {
            if (line.size() > columns.back()) {
                csv += asCsvRow(line, columns);
                shortened = shortened || trim(line).ends_with("…") || trim(line).ends_with("...");
            } else {
                input.progress().warn(cutRow(input.place()));
            }
        }
        csv += " \n";
        previous = line;
        if (csv.size() > limits::documentBytes) {
            input.fail(fmt::format("its tables pass the limit of {} for this format. Run nsys stats with --format csv.",
                                   formatBytes(limits::documentBytes)));
        }
    }
    if (shortened) {
        input.progress().warn(
            input.name() +
            ": nsys cut long names short, so some kernels may now share one. --format csv keeps them whole.");
    }
    if (trim(csv).empty()) {
        input.fail("its table lacks the line of dashes that marks the columns. Copy the whole output, or run nsys "
                   "stats with --format csv.");
    }
    Input tables(input.name(), csv, input.progress(), "UTF-8");
    const Format& format = trace ? formats::nsysTraceCsv : formats::nsysSummaryCsv;
    format.read(tables, options, sink);
}

bool headsStatsTable(std::string_view written)
{
    const std::string line = withPlainSpaces(written);
    const auto has = [&](std::string_view text) { return line.find(text) != std::string_view::npos; };
    const bool kernels = (has(" Instances ") && (has(" Name") || has(" Category "))) || has(" GrdX ");
    return kernels && line.find_first_of(",;|\t") == std::string_view::npos;
}

} // namespace

const Format formats::nsysStatsText{
    .name = "Nsight Systems text", .knowsLine = headsStatsTable, .read = readStatsText, .profile = true};

} // namespace kc
