// The Chrome trace that PyTorch's profiler exports.

#include "core/base/text.h"
#include "core/formats/formats.h"
#include "core/formats/io/json_items.h"
#include "core/formats/io/limits.h"
#include "core/formats/profile_values.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

namespace kc {
namespace {

/// Events come in any order, so all are held until the end; this keeps each small.
struct KernelEvent {
    Microseconds start;
    Microseconds duration;
    const std::string* name;
    const Launch* launch;
    double device;
};

class TorchTrace {
public:
    explicit TorchTrace(Input& input) : m_input(input) {}

    void take(const JsonItem& item)
    {
        if (item.list == "deviceProperties" || item.list == "computeProperties") {
            takeDevice(parseItem(m_input, item));
        } else if ((item.list == "traceEvents" || item.list.empty()) && mayBeKernel(item.text)) {
            takeEvent(parseItem(m_input, item));
        }
    }

    void sendTo(Sink& sink)
    {
        if (m_untimed > 0) {
            m_input.progress().warn(untimedLaunches(m_input.name(), m_untimed));
        }
        if (m_events.empty()) {
            m_input.fail("it holds no kernel launches. Profile again with ProfilerActivity.CUDA among the activities.");
        }
        std::ranges::stable_sort(m_events, {}, &KernelEvent::start);
        for (const KernelEvent& event : m_events) {
            sink.add(
                profiledLaunch(sink.identify(m_devices[event.device]), *event.name, *event.launch, event.duration));
        }
    }

private:
    static bool mayBeKernel(std::string_view text)
    {
        return text.find(R"("kernel")") != std::string_view::npos || text.find(R"("Kernel")") != std::string_view::npos;
    }

    void takeDevice(const nlohmann::json& device)
    {
        const auto either = [&](std::string_view key, std::string_view olderKey) {
            return numberOf(memberOf(device, device.contains(key) ? key : olderKey));
        };
        m_devices[numberOf(memberOf(device, "id")).value_or(0)] = {
            .name = textOf(memberOf(device, "name")),
            .capability = capabilityOf(either("computeMajor", "major"), either("computeMinor", "minor")),
            .sms = wholeCount(either("numSms", "multiProcessorCount")),
            .memorySize = numberOf(memberOf(device, "totalGlobalMem"))};
    }

    const Launch& launchOf(const nlohmann::json& args)
    {
        const auto shape = [&](std::string_view key) -> std::optional<Dim3> {
            const nlohmann::json& axes = memberOf(args, key);
            return axes.is_array() && axes.size() == 3
                       ? shapeOf(numberOf(axes[0]), numberOf(axes[1]), numberOf(axes[2]))
                       : std::nullopt;
        };
        const Launch launch{shape("grid"), shape("block"), numberOf(memberOf(args, "registers per thread")),
                            numberOf(memberOf(args, "shared memory"))};
        const std::string key = fmt::format("{} {} {} {}", launch.grid ? formatDim3(*launch.grid) : "",
                                            launch.block ? formatDim3(*launch.block) : "",
                                            launch.registers.value_or(-1), launch.smemBytes.value_or(-1));
        return m_launches.try_emplace(key, launch).first->second;
    }

    void takeEvent(const nlohmann::json& event)
    {
        if (lower(textOf(memberOf(event, "cat"))) != "kernel" || textOf(memberOf(event, "ph")) != "X") {
            return;
        }
        const Microseconds duration = numberOf(memberOf(event, "dur")).value_or(0);
        if (duration <= 0) {
            ++m_untimed;
            return;
        }
        if (m_events.size() == limits::rowsPerFile) {
            m_input.fail(
                fmt::format("it holds more than the limit of {} launches. Profile fewer steps.", limits::rowsPerFile));
        }
        const nlohmann::json& args = memberOf(event, "args");
        m_events.push_back({numberOf(memberOf(event, "ts")).value_or(0), duration,
                            &*m_names.insert(textOf(memberOf(event, "name"))).first, &launchOf(args),
                            numberOf(memberOf(args, "device")).value_or(0)});
    }

    Input& m_input;
    std::map<double, DeviceFacts> m_devices;
    std::set<std::string> m_names;
    std::map<std::string, Launch> m_launches;
    std::deque<KernelEvent> m_events;
    std::size_t m_untimed = 0;
};

void readTorchTrace(Input& input, const ReadOptions& /*options*/, Sink& sink)
{
    TorchTrace trace(input);
    forEachJsonItem(input, [&](const JsonItem& item) { trace.take(item); });
    trace.sendTo(sink);
}

bool startsTorchTrace(std::string_view start)
{
    return startsJson(start) && (start.find(R"("traceEvents")") != std::string_view::npos ||
                                 start.find(R"("ph")") != std::string_view::npos);
}

} // namespace

const Format formats::torchTrace{
    .name = "PyTorch trace", .knowsStart = startsTorchTrace, .read = readTorchTrace, .profile = true};

} // namespace kc
