// A row for each launch: `nsys stats --report cuda_gpu_trace` and `nvprof --print-gpu-trace`.

#include "core/base/text.h"
#include "core/formats/formats.h"
#include "core/formats/nsight_systems/launch_table.h"
#include "core/formats/profile_values.h"

#include <utility>

namespace kc {
namespace {

struct TimelineColumns {
    TimelineColumns() = default;
    explicit TimelineColumns(const Header& header)
        : registers(header.findAny({"Reg/Trd", "Registers Per Thread"})),
          staticSmem(findMeasure(header, {"StcSMem", "Static SMem"})),
          dynamicSmem(findMeasure(header, {"DymSMem", "Dynamic SMem"})), device(header.find("Device"))
    {
        for (std::size_t i = 0; i < 3; ++i) {
            const std::string axis(1, "XYZ"[i]);
            grid[i] = header.findAny({"Grd" + axis, "Grid " + axis});
            block[i] = header.findAny({"Blk" + axis, "Block " + axis});
        }
    }

    std::array<ColumnIndex, 3> grid, block;
    ColumnIndex registers, staticSmem, dynamicSmem, device;
};

/// "Tesla V100 (0)" without its ordinal.
std::string_view deviceName(std::string_view cell)
{
    const std::size_t open = cell.rfind(" (");
    const bool numbered = open != std::string_view::npos && cell.ends_with(')') &&
                          parseNumber(cell.substr(open + 2, cell.size() - open - 3));
    return trim(numbered ? cell.substr(0, open) : cell);
}

Launch timelineLaunch(const LaunchTable& table, const TimelineColumns& columns)
{
    const TableReader& row = table.row();
    const auto shape = [&](const std::array<ColumnIndex, 3>& axes) {
        return shapeOf(row.count(axes[0]), row.count(axes[1]), row.count(axes[2]));
    };
    const std::optional<Bytes> fixed = table.size(columns.staticSmem);
    const std::optional<Bytes> dynamic = table.size(columns.dynamicSmem);
    return {shape(columns.grid), shape(columns.block), row.count(columns.registers),
            fixed && dynamic ? std::optional(*fixed + *dynamic) : std::nullopt};
}

bool headsTimeline(const Header& header, std::string_view gridColumn)
{
    return header.has({gridColumn, "Name"}) && findMeasure(header, {"Duration"});
}

bool headsNsysTrace(const Header& header)
{
    return headsTimeline(header, "GrdX");
}

bool headsNvprofTrace(const Header& header)
{
    return headsTimeline(header, "Grid X");
}

template <auto IsHeader>
void readTimeline(Input& input, const ReadOptions& options, Sink& sink)
{
    LaunchTable table(input, IsHeader, {"Duration"}, options);
    TimelineColumns columns;
    for (std::size_t tables = 0; table.next();) {
        if (std::exchange(tables, table.tables()) != table.tables()) {
            columns = TimelineColumns(table.row().header());
        }
        if (const Launch launch = timelineLaunch(table, columns); launch.grid) {
            const std::string_view gpu = deviceName(table.row().text(columns.device));
            sink.add(profiledLaunch(std::string(gpu), table.kernel(), launch, table.time()));
        }
    }
}

} // namespace

const Format formats::nsysTraceCsv{.name = "Nsight Systems trace CSV",
                                   .knowsHeader = headsNsysTrace,
                                   .read = readTimeline<headsNsysTrace>,
                                   .profile = true};

const Format formats::nvprofTraceCsv{.name = "nvprof trace CSV",
                                     .knowsHeader = headsNvprofTrace,
                                     .read = readTimeline<headsNvprofTrace>,
                                     .profile = true};

} // namespace kc
