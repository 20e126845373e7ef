// A row for each kernel: `nsys stats --report cuda_gpu_kern_sum` and nvprof's default output.

#include "core/base/text.h"
#include "core/formats/formats.h"
#include "core/formats/nsight_systems/launch_table.h"
#include "core/formats/profile_values.h"

namespace kc {
namespace {

/// "  896    1    1", as the summary by grid and block gives it.
std::optional<Dim3> spacedShape(std::string_view cell)
{
    const std::vector<std::string_view> extents = split(cell, " ");
    return extents.size() == 3 ? shapeOf(parseNumber(extents[0]), parseNumber(extents[1]), parseNumber(extents[2]))
                               : std::nullopt;
}

/// The tables of API calls, copies and NVTX ranges differ in these very columns.
bool headsNsysSummary(const Header& header)
{
    const bool kernels = header.findAny({"Name", "Kernel Name"}) || header.has({"Category", "Operation"});
    return kernels && header.find("Instances") && findMeasure(header, {"Avg", "Average"});
}

bool headsNvprofSummary(const Header& header)
{
    return header.has({"Time(%)", "Calls", "Avg", "Name"});
}

template <auto IsHeader>
void readSummary(Input& input, const ReadOptions& options, Sink& sink)
{
    LaunchTable table(input, IsHeader, {"Avg", "Average"}, options);
    while (table.next()) {
        const TableReader& cells = table.row();
        const Launch launch{spacedShape(cells.text(cells.column("GridXYZ"))),
                            spacedShape(cells.text(cells.column("BlockXYZ")))};
        Measurement row = profiledLaunch({}, table.kernel(), launch, table.time());
        row.launches = cells.positive(cells.header().findAny({"Instances", "Calls"}), "a number of launches");
        row.deviation = table.time(findMeasure(cells.header(), {"StdDev"}));
        sink.add(std::move(row));
    }
}

} // namespace

const Format formats::nsysSummaryCsv{.name = "Nsight Systems summary CSV",
                                     .knowsHeader = headsNsysSummary,
                                     .read = readSummary<headsNsysSummary>,
                                     .profile = true};

const Format formats::nvprofSummaryCsv{.name = "nvprof summary CSV",
                                       .knowsHeader = headsNvprofSummary,
                                       .read = readSummary<headsNvprofSummary>,
                                       .profile = true};

} // namespace kc
