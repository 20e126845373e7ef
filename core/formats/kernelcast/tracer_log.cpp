#include "core/formats/kernelcast/tracer_log.h"

#include "core/base/text.h"
#include "core/domain/kernel_names.h"
#include "core/formats/formats.h"
#include "core/formats/io/limits.h"
#include "core/formats/io/numbers.h"
#include "core/formats/profile_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

constexpr std::string_view traceMark = "kernelcast-trace 1 ";

std::string_view takeWord(std::string_view& text)
{
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    return word;
}

/// Nothing unless the next `Count` words are all figures, from 0 to `most`.
template <std::size_t Count>
std::optional<std::array<double, Count>> takeFigures(std::string_view& text, double most = 1e15)
{
    std::array<double, Count> figures{};
    for (double& figure : figures) {
        figure = parseNumber(takeWord(text)).value_or(-1);
        if (figure < 0 || figure > most) {
            return std::nullopt;
        }
    }
    return figures;
}

DeviceFacts tracedDevice(const std::array<double, 9>& figures, std::string_view name)
{
    const auto [ordinal, major, minor, sms, clock, memoryClock, bus, l2, memory] = figures;
    const auto known = [](double figure) { return figure > 0 ? std::optional(figure) : std::nullopt; };
    return {.name = std::string(trim(name)),
            .capability = capabilityOf(major, minor),
            .sms = wholeCount(sms),
            .clock = timesTenTo(known(clock), -3),
            .memoryClock = timesTenTo(known(memoryClock), -3),
            .busBits = wholeCount(bus),
            .l2Size = known(l2),
            .memorySize = known(memory)};
}

TracerFault tracerFault(std::string_view kind, std::string_view reported)
{
    constexpr std::size_t longest = 300;
    const std::string detail = excerpt(reported, longest);
    if (kind == "no-cupti") {
        return {fmt::format("CUPTI, NVIDIA's tracing library, was not found ({}). Install it with the CUDA Toolkit 12 "
                            "or 13, or name its file in KERNELCAST_CUPTI.",
                            detail),
                true};
    }
    if (kind == "subscriber") {
        return {"CUPTI already has a subscriber, and allows only one. Switch off the program's own profiler, such as "
                "PyTorch's, and do not run it under Nsight or cuda-gdb; or import what that profiler writes."};
    }
    if (kind == "privileges") {
        return {fmt::format("This system does not let you trace its GPU ({}). Run as root, or ask its administrator "
                            "to allow profiling; `kernelcast analyze` predicts from source instead.",
                            detail)};
    }
    return {fmt::format("CUPTI failed: {}. Check that it is no newer than the driver and knows this GPU; "
                        "KERNELCAST_CUPTI can name another copy.",
                        detail)};
}

void readTracerLog(Input& input, const ReadOptions& /*options*/, Sink& sink)
{
    TracerLog log;
    while (const std::optional<std::string_view> line = input.nextLine()) {
        log.take({}, trim(*line));
    }
    if (log.empty() && !log.faults().empty()) {
        input.fail("it holds no kernel launches. " + log.faults().front().message);
    }
    for (const std::string& gap : log.gaps()) {
        input.progress().warn(input.name() + ": " + gap);
    }
    for (Measurement& row : log.rows([&](const DeviceFacts& device) { return sink.identify(device); })) {
        sink.add(std::move(row));
    }
}

} // namespace

void TracerLog::Durations::add(const Durations& more)
{
    count += more.count;
    sum += more.sum;
    squares += more.squares;
}

void TracerLog::take(const std::string& file, std::string_view line)
{
    // Where files were joined, the first line of one continues a cut line of the one before.
    if (const std::size_t mark = line.find(traceMark); mark != std::string_view::npos) {
        m_damaged += mark > 0 ? 1 : 0;
        m_writers[file] = m_processes.size();
        m_processes.emplace_back();
        return;
    }
    const auto writer = m_writers.find(file);
    if (writer == m_writers.end() || !line.ends_with(';')) {
        m_damaged += line.empty() ? 0 : 1;
        return;
    }
    line.remove_suffix(1);
    const std::string_view kind = takeWord(line);
    m_damaged += takeFields(writer->second, kind, line) ? 0 : 1;
}

bool TracerLog::takeFields(std::size_t process, std::string_view kind, std::string_view fields)
{
    TracedProcess& writer = m_processes[process];
    if (kind == "launches") {
        const auto shape = takeFigures<10>(fields);
        const auto sums = takeFigures<3>(fields, limits::figure * limits::figure);
        if (!shape || !sums || !wholeCount((*sums)[0]) || (*sums)[1] < 1 || (*sums)[1] > limits::figure ||
            !writer.kernels.contains(shape->front())) {
            return false;
        }
        m_groups[{process, *shape}].add({(*sums)[0], (*sums)[1], (*sums)[2]});
        writer.launched = true;
        return true;
    }
    if (kind == "device") {
        const auto figures = takeFigures<9>(fields);
        return figures && writer.devices.emplace(figures->front(), tracedDevice(*figures, fields)).second;
    }
    if (kind == "fault") {
        const std::string_view cause = takeWord(fields);
        if (const TracerFault fault = tracerFault(cause, fields); std::ranges::count(m_faults, fault) == 0) {
            m_faults.push_back(fault);
        }
        return true;
    }
    if (kind == "end") {
        writer.ended = true;
        return true;
    }
    const auto number = takeFigures<1>(fields);
    if (number && (kind == "dropped" || kind == "untimed")) {
        (kind == "dropped" ? m_dropped : m_untimed) += static_cast<std::size_t>(number->front());
        return true;
    }
    return number && kind == "kernel" && writer.kernels.emplace(number->front(), demangle(fields)).second;
}

std::vector<Measurement> TracerLog::rows(const std::function<std::string(const DeviceFacts&)>& identify) const
{
    std::map<std::pair<std::size_t, double>, std::string> gpus;
    std::map<std::tuple<std::string_view, std::string_view, Shape>, Durations> merged;
    for (const auto& [group, durations] : m_groups) {
        auto [process, shape] = group;
        const TracedProcess& writer = m_processes[process];
        const auto [gpu, isNew] = gpus.try_emplace({process, shape[1]});
        if (isNew) {
            const auto device = writer.devices.find(shape[1]);
            gpu->second = identify(device == writer.devices.end() ? DeviceFacts() : device->second);
        }
        const std::string& kernel = writer.kernels.at(shape[0]);
        shape[0] = shape[1] = 0; // each process numbers kernels and devices in its own way
        merged[{gpu->second, kernel, shape}].add(durations);
    }

    std::vector<Measurement> rows;
    for (const auto& [group, durations] : merged) {
        const auto& [gpu, kernel, shape] = group;
        const Launch launch{shapeOf(shape[2], shape[3], shape[4]), shapeOf(shape[5], shape[6], shape[7]), shape[8],
                            shape[9]};
        const double mean = durations.sum / durations.count;
        Measurement& row = rows.emplace_back(profiledLaunch(std::string(gpu), kernel, launch, mean / 1e3));
        row.launches = durations.count;
        if (durations.count > 1) {
            const double variance = (durations.squares - mean * durations.sum) / (durations.count - 1);
            row.deviation = std::sqrt(std::max(variance, 0.0)) / 1e3;
        }
    }
    return rows;
}

std::vector<std::string> TracerLog::gaps() const
{
    std::vector<std::string> gaps;
    std::ranges::transform(m_faults, std::back_inserter(gaps),
                           [](const TracerFault& fault) { return "Launches are missing. " + fault.message; });
    if (m_dropped > 0) {
        gaps.push_back(fmt::format("CUPTI dropped {} for lack of buffer space, so counts and totals are too low.",
                                   counted(m_dropped, "record")));
    }
    if (m_untimed > 0) {
        gaps.push_back(fmt::format("Left out {} without a time: the kernel had not finished when the program ended, "
                                   "or the GPU had no memory left to time it.",
                                   counted(m_untimed, "record")));
    }
    if (m_damaged > 0) {
        gaps.push_back(fmt::format("Left out {} of the trace, cut short or damaged.", counted(m_damaged, "line")));
    }
    const auto unfinished =
        std::ranges::count_if(m_processes, [](const TracedProcess& one) { return one.launched && !one.ended; });
    if (unfinished > 0) {
        gaps.push_back(fmt::format("{} did not exit normally, so the last launches may be missing.",
                                   m_processes.size() == 1
                                       ? "The process"
                                       : fmt::format("{} of {} processes", unfinished, m_processes.size())));
    }
    return gaps;
}

const Format formats::tracerLog{
    .name = "Kernelcast trace",
    .knowsStart = [](std::string_view start) { return start.starts_with(traceMark); },
    .read = readTracerLog,
    .profile = true,
};

} // namespace kc
