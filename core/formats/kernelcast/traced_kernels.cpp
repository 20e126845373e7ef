#include "core/formats/kernelcast/traced_kernels.h"

#include "core/base/error.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

using TraceJson = nlohmann::ordered_json;

/// Counts are whole numbers, but for the error of sampling.
std::int64_t wholeOf(double count)
{
    return std::llround(std::min(count, 0x1p62));
}

/// The library would convert any fraction, even one that no int holds.
int intOf(const TraceJson& json)
{
    return json.is_number_float() ? throw std::out_of_range("a whole number has a fraction") : json.get<int>();
}

/// Zeros are left out.
template <typename Enum>
TraceJson countsToJson(const Per<Enum>& counts)
{
    TraceJson json = TraceJson::object();
    for (const Enum key : valuesOf<Enum>()) {
        if (wholeOf(counts[key]) != 0) {
            json[std::string(nameOf(key))] = wholeOf(counts[key]);
        }
    }
    return json;
}

template <typename Enum>
Per<Enum> countsFromJson(const TraceJson& json)
{
    Per<Enum> counts{};
    for (const Enum key : valuesOf<Enum>()) {
        counts[key] = json.value(std::string(nameOf(key)), 0.0);
    }
    return counts;
}

TraceJson bufferToJson(const BufferUse& use)
{
    TraceJson novelty;
    for (const double share : use.novelty) {
        novelty.push_back(std::round(share * 1000) / 1000);
    }
    TraceJson json{use.name,
                   wholeOf(use.bytesRead),
                   wholeOf(use.bytesWritten),
                   wholeOf(use.bytesTouched),
                   wholeOf(use.sectorsMoved),
                   wholeOf(use.sectorsTouched),
                   std::ceil(use.blockSectors * 100) / 100,
                   novelty,
                   use.scattered};
    if (use.onHost) {
        json.push_back(true);
    }
    return json;
}

BufferUse bufferFromJson(const TraceJson& json)
{
    const auto number = [&](std::size_t i) { return json.at(i).get<double>(); };
    return {json.at(0).get<std::string>(),
            number(1),
            number(2),
            number(3),
            number(4),
            number(5),
            number(6),
            json.at(7).get<std::array<double, 3>>(),
            json.at(8).get<bool>(),
            json.size() > 9 && json.at(9).get<bool>()};
}

TraceJson lineToJson(const LineWork& line)
{
    return {line.file,
            line.line,
            countsToJson(line.issues),
            countsToJson(line.counts),
            countsToJson(line.stalls),
            wholeOf(line.newSectors)};
}

LineWork lineFromJson(const TraceJson& json)
{
    return {json.at(0).get<std::string>(),     intOf(json.at(1)),
            countsFromJson<Pipe>(json.at(2)),  countsFromJson<Count>(json.at(3)),
            countsFromJson<Stall>(json.at(4)), json.at(5).get<double>()};
}

/// What the model of an SM and the view of the source need. What is empty is left out.
void addDetail(TraceJson& json, const Trace& trace)
{
    const auto rounded = [](double value) { return std::round(value * 100) / 100; };
    for (const Stall stall : valuesOf<Stall>()) {
        if (rounded(trace.path[stall]) > 0) {
            json["path"][std::string(nameOf(stall))] = rounded(trace.path[stall]);
        }
    }
    json["longest_path"] = rounded(trace.longestPath);
    json["local_bytes"] = wholeOf(trace.localBytes);
    json["run"] = {wholeOf(trace.blocksRun), wholeOf(trace.instructionsRun)};
    for (const auto& [capability, code] : trace.machineCode) {
        json["machine_code"][std::to_string(capability)] = {wholeOf(code.spillLoads), wholeOf(code.spillStores),
                                                            code.issues ? countsToJson(*code.issues) : TraceJson(),
                                                            wholeOf(code.logic), wholeOf(code.spillIssues)};
    }
    for (const LineWork& line : trace.lines) {
        json["lines"].push_back(lineToJson(line));
    }
    for (const Executions& from : trace.executions) {
        json["executions"].push_back({from.ptxLine, wholeOf(from.warps)});
    }
    for (const Remark& remark : trace.remarks) {
        json["remarks"].push_back({remark.line, remark.text, remark.file});
    }
}

void readDetail(const TraceJson& json, Trace& trace)
{
    const auto part = [&](const char* key) { return json.value(key, TraceJson::object()); };
    trace.path = countsFromJson<Stall>(part("path"));
    trace.longestPath = json.value("longest_path", 1.0);
    trace.localBytes = json.value("local_bytes", 0.0);
    std::tie(trace.blocksRun, trace.instructionsRun) = json.value("run", std::pair(0.0, 0.0));
    for (const TraceJson codes = part("machine_code"); const auto& [capability, code] : codes.items()) {
        trace.machineCode[std::stoi(capability)] = {
            code.at(0), code.at(1),
            code.at(2).is_null() ? std::nullopt : std::optional(countsFromJson<Pipe>(code.at(2))), code.at(3),
            code.at(4)};
    }
    std::ranges::transform(part("lines"), std::back_inserter(trace.lines), lineFromJson);
    for (const TraceJson& from : part("executions")) {
        trace.executions.push_back({intOf(from.at(0)), from.at(1)});
    }
    for (const TraceJson& remark : part("remarks")) {
        trace.remarks.push_back({intOf(remark.at(0)), remark.at(1), remark.at(2)});
    }
}

TraceJson traceToJson(const Trace& trace)
{
    TraceJson json{{"entry", trace.kernel},
                   {"grid", formatDim3(*trace.launch.grid)},
                   {"block", formatDim3(*trace.launch.block)},
                   {"smem_bytes", wholeOf(*trace.launch.smemBytes)},
                   {"regs", TraceJson::object()},
                   {"instructions", wholeOf(trace.instructions)},
                   {"flops", countsToJson(trace.flops)},
                   {"issues", countsToJson(trace.issues)},
                   {"counts", countsToJson(trace.counts)},
                   {"stored_sectors", wholeOf(trace.storedSectors)},
                   {"hottest_atomic", wholeOf(trace.hottestAtomic)},
                   {"reuse", TraceJson::object()},
                   {"buffers", TraceJson::array()}};
    if (trace.flops[Pipe::Tensor] > 0) {
        json["tensor_flops"] = countsToJson(trace.tensorFlops);
    }
    for (const auto& [capability, registers] : trace.registers) {
        json["regs"][std::to_string(capability)] = wholeOf(registers);
    }
    for (std::size_t size = 0; size < trace.reuse.size(); ++size) {
        if (trace.reuse.at(size) > 0) {
            json["reuse"][std::to_string(size)] = wholeOf(trace.reuse.at(size));
        }
    }
    for (const BufferUse& use : trace.buffers) {
        json["buffers"].push_back(bufferToJson(use));
    }
    addDetail(json, trace);
    return json;
}

Trace traceFromJson(const TraceJson& json)
{
    const auto shape = [&](const char* key) { return parseDim3(json.at(key).get<std::string>()).value(); };
    Trace trace{.kernel = json.at("entry").get<std::string>(),
                .launch = {shape("grid"), shape("block"), {}, json.at("smem_bytes").get<double>()},
                .counts = countsFromJson<Count>(json.at("counts")),
                .instructions = json.at("instructions").get<double>(),
                .issues = countsFromJson<Pipe>(json.at("issues")),
                .flops = countsFromJson<Pipe>(json.at("flops")),
                .tensorFlops = countsFromJson<DataType>(json.value("tensor_flops", TraceJson::object())),
                .storedSectors = json.at("stored_sectors").get<double>(),
                .hottestAtomic = json.at("hottest_atomic").get<double>()};
    for (const auto& [capability, registers] : json.at("regs").items()) {
        trace.registers[std::stoi(capability)] = registers.get<double>();
    }
    for (const auto& [size, sectors] : json.at("reuse").items()) {
        trace.reuse.at(std::stoul(size)) = sectors.get<double>();
    }
    for (const TraceJson& use : json.at("buffers")) {
        trace.buffers.push_back(bufferFromJson(use));
    }
    readDetail(json, trace);
    return trace;
}

TracedKernel kernelFromJson(const TraceJson& json)
{
    const auto text = [&](const char* key) { return json.at(key).get<std::string>(); };
    TracedKernel kernel{{text("program"), text("kernel")}, text("family"), text("summary")};
    for (const TraceJson& entry : json.at("sizes")) {
        TracedSize& size = kernel.sizes.emplace_back(TracedSize{entry.at("params").get<std::string>(),
                                                                {},
                                                                intOf(entry.at("least_cc")),
                                                                intOf(entry.value("last_cc", TraceJson(0)))});
        if (entry.contains("emulated")) {
            const TraceJson& emulated = entry.at("emulated");
            size.repeats = emulated.at(0);
            size.order = static_cast<std::size_t>(intOf(emulated.at(1)));
            size.sampled = emulated.at(2);
            size.readsIncomplete = emulated.at(3);
        }
        for (const TraceJson& launch : entry.at("launches")) {
            size.launches.push_back(traceFromJson(launch));
        }
    }
    if (kernel.sizes.empty() ||
        std::ranges::any_of(kernel.sizes, [](const TracedSize& size) { return size.launches.empty(); })) {
        throw std::length_error("a kernel has no launch");
    }
    return kernel;
}

std::string jsonString(const std::string& text)
{
    return TraceJson(text).dump(-1, ' ', false, TraceJson::error_handler_t::replace);
}

} // namespace

std::string formatTraced(const TracedKernel& kernel)
{
    std::string text =
        fmt::format(R"({{"program":{},"kernel":{},"family":{},"summary":{},"sizes":[)", jsonString(kernel.id.program),
                    jsonString(kernel.id.name), jsonString(kernel.family), jsonString(kernel.summary));
    for (const TracedSize& size : kernel.sizes) {
        text += fmt::format(R"({}{{"params":{},"least_cc":{},)", &size == &kernel.sizes.front() ? "\n " : ",\n ",
                            jsonString(size.params), size.leastCapability);
        text += size.lastCapability == 0 ? "" : fmt::format(R"("last_cc":{},)", size.lastCapability);
        text += size.repeats == 0 ? ""
                                  : fmt::format(R"("emulated":[{},{},{},{}],)", size.repeats, size.order, size.sampled,
                                                size.readsIncomplete);
        text += R"("launches":[)";
        for (const Trace& trace : size.launches) {
            text += (&trace == &size.launches.front() ? "" : ",\n  ") +
                    traceToJson(trace).dump(-1, ' ', false, TraceJson::error_handler_t::replace);
        }
        text += "]}";
    }
    return text + "]}";
}

std::vector<TracedKernel> parseTraced(std::string_view text, const std::string& place)
{
    std::vector<TracedKernel> kernels;
    try {
        const TraceJson json = TraceJson::parse(text);
        for (const TraceJson& kernel : json.contains("kernels") ? json.at("kernels") : TraceJson::array({json})) {
            kernels.push_back(kernelFromJson(kernel));
        }
    } catch (const std::exception& error) {
        throw Error(fmt::format("{}: a traced kernel is damaged ({}). Analyse it again.", place, error.what()));
    }
    return kernels;
}

} // namespace kc
