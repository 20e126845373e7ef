#include "core/formats/datasets/hecbench.h"

#include "core/domain/kernel_names.h"
#include "core/formats/io/table_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace kc {
namespace {

struct ProfiledDevice {
    std::string_view label;
    std::string_view name;
    Megahertz clock; ///< not recorded; the counters imply it, and Nsight Compute holds it during a run
};

constexpr auto profiledDevices = std::to_array<ProfiledDevice>({
    {"3080", "NVIDIA GeForce RTX 3080", 1440},
    {"A10", "NVIDIA A10", 885},
    {"A100", "NVIDIA A100-SXM4-40GB", 1095},
    {"H100", "NVIDIA H100 80GB HBM3", 1590},
});

/// The table counts the driver's reserve, which is the same on all four GPUs.
constexpr Bytes reservedSmem = 1024;
constexpr auto profiledStalls = std::to_array<std::string_view>(
    {"long_scoreboard", "short_scoreboard", "barrier", "lg_throttle", "tex_throttle", "math_pipe_throttle"});

/// Program, mangled name and device.
using RunKey = std::array<std::string, 3>;

RunKey runKey(const TableReader& table, std::string_view symbolColumn)
{
    const auto text = [&table](std::string_view name) { return std::string(table.text(table.column(name))); };
    return {text("source"), text(symbolColumn), text("device")};
}

Measurement countersOfRow(const TableReader& table)
{
    const auto count = [&table](std::string_view name) { return table.count(table.column(name)); };
    const auto scaled = [&](std::string_view name, double factor, double most = HUGE_VAL) {
        const std::optional<double> value = count(name);
        return value ? std::optional(std::min(*value * factor, most)) : std::nullopt;
    };
    Measurement row;
    row.launch = {table.shape(table.column("Grid Size")), table.shape(table.column("Block Size")),
                  std::round(count("regs_per_thread").value_or(0)),
                  std::max(0.0, std::round(count("smem_per_block").value_or(0)) - reservedSmem)};
    if (!row.launch.threads()) {
        table.reject(table.column(row.launch.grid ? "Block Size" : "Grid Size"), "a shape");
    }
    row.params = fmt::format("grid={} block={}", formatDim3(*row.launch.grid), formatDim3(*row.launch.block));
    row.work.instructions = scaled("thread_inst_per_thread", *row.launch.threads());
    if (row.work.instructions) {
        row.work.l1Bytes = scaled("l1_bytes_per_thread_inst", *row.work.instructions);
    }
    // Hits and requests are counted in different passes, so a rate can come out above 100%.
    row.counters = {scaled("l1_hit_pct", 0.01, 1), scaled("l2_hit_pct", 0.01, 1), count("ipc_active")};
    for (const std::string_view reason : profiledStalls) {
        if (const std::optional<double> ratio = count(fmt::format("{}_stall_ratio", reason))) {
            row.counters.stalls.push_back({std::string(reason), *ratio});
        }
    }
    return row;
}

std::multimap<RunKey, Measurement> readCounterTable(Input& input)
{
    TableReader table(input, {"source", "Kernel Name", "device", "model_type", "Grid Size", "Block Size"});
    std::multimap<RunKey, Measurement> runs;
    while (table.next()) {
        if (table.text(table.column("model_type")) == "cuda") {
            runs.emplace(runKey(table, "Kernel Name"), countersOfRow(table));
        }
    }
    return runs;
}

/// With relocatable device code, nvcc puts the source file's name before the symbol of a static kernel.
std::string_view withoutStaticPrefix(std::string_view symbol)
{
    const std::size_t start = symbol.starts_with("__nv_static_") ? symbol.find("__Z") : std::string_view::npos;
    return start == std::string_view::npos ? symbol : symbol.substr(start + 1);
}

/// Gives each symbol of a program a readable name of its own: overloads shorten to the same one, and are numbered.
class SymbolNames {
public:
    KernelId kernel(const std::string& program, const std::string& symbol)
    {
        KernelId id{program, shortKernelName(demangle(withoutStaticPrefix(symbol)))};
        std::vector<std::string>& symbols = m_symbols[id];
        const auto position = std::ranges::find(symbols, symbol) - symbols.begin();
        if (position == std::ssize(symbols)) {
            symbols.push_back(symbol);
        }
        id.name += position > 0 ? fmt::format("#{}", position + 1) : "";
        return id;
    }

private:
    std::map<KernelId, std::vector<std::string>> m_symbols;
};

} // namespace

void readHecbench(Input& times, Input& counters, Sink& sink)
{
    const std::multimap<RunKey, Measurement> runs = readCounterTable(counters);
    TableReader table(times, {"source", "kernel_symbol", "device", "xtime_ns", "SP_FLOP", "DP_FLOP", "bytes_total"});
    SymbolNames names;
    while (table.next()) {
        const RunKey key = runKey(table, "kernel_symbol");
        if (runs.count(key) != 1) {
            continue;
        }
        const auto& [program, symbol, label] = key;
        const auto* const device = std::ranges::find(profiledDevices, label, &ProfiledDevice::label);
        if (device == profiledDevices.end()) {
            table.reject(table.column("device"), "one of the four GPUs of this data set");
        }
        Measurement row = runs.find(key)->second;
        row.gpu = device->name;
        row.kernel = names.kernel(program, symbol);
        row.work.flopsFp32 = table.count(table.column("SP_FLOP"));
        row.work.flopsFp64 = table.count(table.column("DP_FLOP"));
        row.work.dramBytes = table.count(table.column("bytes_total"));
        row.conditions = {.clock = device->clock, .cache = CacheState::Cold, .timer = Timer::Profiler};
        row.time = table.positive(table.column("xtime_ns")) / 1e3;
        sink.add(std::move(row));
    }
}

} // namespace kc
