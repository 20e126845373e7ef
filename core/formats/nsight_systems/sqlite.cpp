// An export also holds the user's whole environment, so only the tables of kernels and GPUs are read, and of the
// strings only the kernels' names.

#include "core/base/text.h"
#include "core/formats/formats.h"
#include "core/formats/io/foreign_database.h"
#include "core/formats/profile_values.h"

#include <fmt/core.h>

#include <map>

namespace kc {
namespace {

using NsysRow = ForeignDatabase::Row;

DeviceFacts nsysDevice(const NsysRow& row)
{
    const auto number = [&](std::string_view column) { return row.number(row.find(column)); };
    const auto positive = [&](std::string_view column) { return number(column) > 0.0 ? number(column) : std::nullopt; };
    return {.name = std::string(trim(row.text(row.find("name")))),
            .capability = capabilityOf(number("computeMajor"), number("computeMinor")),
            .sms = wholeCount(number("smCount")),
            .clock = timesTenTo(positive("clockRate"), -6),
            .bandwidth = timesTenTo(positive("memoryBandwidth"), -9),
            .l2Size = positive("l2CacheSize"),
            .memorySize = positive("totalMemory")};
}

/// By the number that CUDA gave the device, which CUDA_VISIBLE_DEVICES can set apart from the system's.
std::map<double, DeviceFacts> nsysDevices(ForeignDatabase& database)
{
    std::map<double, DeviceFacts> bySystemId;
    std::map<double, DeviceFacts> byCudaId;
    if (!database.hasTable("TARGET_INFO_GPU")) {
        return byCudaId;
    }
    database.forEachRow("SELECT * FROM TARGET_INFO_GPU", [&](const NsysRow& row) {
        const DeviceFacts device = nsysDevice(row);
        // Windows lists a display adapter of its own, which has no SMs.
        if (device.sms || (row.find("smCount") < 0 && !device.name.starts_with("Microsoft"))) {
            const double id = row.number(row.find("id")).value_or(0);
            bySystemId.emplace(id, device);
            byCudaId.emplace(row.number(row.find("cuDevice")).value_or(id), device);
        }
    });
    for (const char* table : {"TARGET_INFO_CUDA_GPU", "TARGET_INFO_CUDA_DEVICE"}) {
        if (database.hasTable(table)) {
            database.forEachRow(fmt::format("SELECT * FROM {}", table), [&](const NsysRow& row) {
                const auto device = bySystemId.find(row.number(row.find("gpuId")).value_or(-1));
                if (const std::optional<double> id = row.number(row.find("cudaId")); id && device != bySystemId.end()) {
                    byCudaId[*id] = device->second;
                }
            });
        }
    }
    return byCudaId;
}

void readNsysKernels(Input& input, ForeignDatabase& database, Sink& sink)
{
    enum Column { Name, Nanoseconds, Device, Registers, Smem, GridX, GridY, GridZ, BlockX, BlockY, BlockZ };
    const std::map<double, DeviceFacts> devices = nsysDevices(database);
    std::size_t total = 0;
    database.forEachRow("SELECT count(*) FROM CUPTI_ACTIVITY_KIND_KERNEL",
                        [&](const NsysRow& row) { total = static_cast<std::size_t>(row.number(0).value_or(0)); });

    std::size_t done = 0;
    std::size_t untimed = 0;
    const auto add = [&](const NsysRow& row) {
        constexpr std::size_t rowsPerReport = 1024;
        if (done++ % rowsPerReport == 0) {
            input.progress().advance(done, total);
        }
        const Microseconds time = row.number(Nanoseconds).value_or(0) / 1e3;
        if (time <= 0) {
            ++untimed;
            return;
        }
        const auto device = devices.size() == 1 ? devices.begin() : devices.find(row.number(Device).value_or(-1));
        const Launch launch{shapeOf(row.number(GridX), row.number(GridY), row.number(GridZ)),
                            shapeOf(row.number(BlockX), row.number(BlockY), row.number(BlockZ)), row.number(Registers),
                            row.number(Smem)};
        sink.add(profiledLaunch(sink.identify(device == devices.end() ? DeviceFacts() : device->second), row.text(Name),
                                launch, time));
    };
    // The names are looked up after the sort, which would otherwise copy each one for every launch.
    database.forEachRow(R"(
        SELECT (SELECT value FROM StringIds WHERE id = name), time, deviceId, registersPerThread, smem,
               gridX, gridY, gridZ, blockX, blockY, blockZ
        FROM (SELECT *, demangledName AS name, "end" - start AS time, staticSharedMemory + dynamicSharedMemory AS smem
              FROM CUPTI_ACTIVITY_KIND_KERNEL ORDER BY start LIMIT -1 OFFSET 0))",
                        add);
    if (untimed > 0) {
        input.progress().warn(untimedLaunches(input.name(), untimed));
    }
}

void readNsysSqlite(Input& input, const ReadOptions& /*options*/, Sink& sink)
{
    ForeignDatabase database(input);
    if (database.hasTable("CUPTI_ACTIVITY_KIND_KERNEL")) {
        readNsysKernels(input, database, sink);
    } else if (database.hasTable("StringIds")) {
        input.fail("it holds no kernel launches: Nsight Systems recorded no CUDA kernels. Profile again with `nsys "
                   "profile --trace cuda`, and check that the program runs one.");
    } else {
        input.fail("it is a SQLite database, but not an export of Nsight Systems. If it is a workspace, open it with "
                   "--workspace, or `export` its rows and import those.");
    }
}

} // namespace

const Format formats::nsysSqlite{
    .name = "Nsight Systems SQLite",
    .knowsStart = [](std::string_view start) { return start.starts_with("SQLite format 3"); },
    .read = readNsysSqlite,
    .profile = true,
};

} // namespace kc
