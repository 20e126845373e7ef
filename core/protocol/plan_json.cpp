#include "core/protocol/fields.h"

#include <charconv>

template <>
struct kc::Names<kc::Fill> {
    static constexpr auto all = std::to_array<std::string_view>({"random", "zeros", "iota", "permutation", "contents"});
};

namespace kc::runner::json {
namespace {

std::string toHex(std::string_view bytes)
{
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    for (const char byte : bytes) {
        hex.append({digits[static_cast<unsigned char>(byte) / 16U], digits[static_cast<unsigned char>(byte) % 16U]});
    }
    return hex;
}

std::string fromHex(std::string_view hex)
{
    std::string bytes;
    for (; !hex.empty(); hex.remove_prefix(2)) {
        unsigned char byte = 0;
        if (hex.size() < 2 || std::from_chars(hex.data(), hex.data() + 2, byte, 16).ptr != hex.data() + 2) {
            throw Error(R"("hex" is not pairs of hexadecimal digits.)");
        }
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

} // namespace

template <typename Io>
void fields(Io& io, BufferPlan& buffer)
{
    std::string hex = toHex(buffer.contents);
    io("name", buffer.name);
    io("type", buffer.type);
    io("count", buffer.count);
    io("fill", buffer.fill);
    io("low", buffer.low);
    io("high", buffer.high);
    io("hex", hex);
    if constexpr (Io::reads) {
        buffer.contents = fromHex(hex);
    }
}

template <typename Io>
void fields(Io& io, KernelArgument& argument)
{
    const auto* const given = std::get_if<Scalar>(&argument);
    Scalar scalar = given ? *given : Scalar();
    std::string buffer = given ? "" : std::get<std::string>(argument);
    if (Io::reads || !given) {
        io("buffer", buffer);
    }
    if (buffer.empty()) {
        io("type", scalar.type);
        io("bits", scalar.bits);
    }
    if constexpr (Io::reads) {
        argument = buffer.empty() ? KernelArgument(scalar) : KernelArgument(buffer);
    }
}

template <typename Io>
void fields(Io& io, KernelLaunch& launch)
{
    io("kernel", launch.kernel);
    io("grid", launch.grid);
    io("block", launch.block);
    io("dynamic_smem_bytes", launch.dynamicSmemBytes);
    io("arguments", launch.arguments);
}

template <typename Io>
void fields(Io& io, Probe& probe)
{
    io("buffer", probe.buffer);
    io("index", probe.index);
    io("value", probe.value);
}

template <typename Io>
void fields(Io& io, Task& task)
{
    io("kind", task.kind);
    fields(io, task.name);
    if (task.kind == TaskKind::Plan) {
        io("ptx", task.plan.ptx);
        io("buffers", task.plan.buffers);
        io("variables", task.plan.variables);
        io("launches", task.plan.launches);
        io("probes", task.probes);
        io("verify", task.verify);
    } else if (task.kind == TaskKind::Split) {
        io("gpu_share", task.gpuShare);
    } else if (task.kind == TaskKind::Race) {
        io("head_start_seconds", task.headStartSeconds);
    }
}

template <typename Io>
void fields(Io& io, Timing& timing)
{
    io("least_samples", timing.leastSamples);
    io("most_noise", timing.mostNoise);
    io("seconds", timing.seconds);
    io("hang_seconds", timing.hangSeconds);
    io("batches", timing.batches);
}

template <typename Io>
void fields(Io& io, Skip& skip)
{
    io("device", skip.device);
    io("ordinal", skip.ordinal);
    fields(io, skip.task);
}

template <typename Io>
void fields(Io& io, Plan& plan)
{
    int version = protocolVersion;
    io("kernelcast", version);
    if (version != protocolVersion) {
        throw Error("it is for another version of the runner. Copy the one that came with this Kernelcast.");
    }
    io("devices", plan.devices);
    io("timing", plan.timing);
    io("tasks", plan.tasks);
    io("skips", plan.skips);
}

} // namespace kc::runner::json

namespace kc::runner {

std::string formatPlan(const Plan& plan)
{
    return json::dump(json::Writer::of(plan));
}

Plan parsePlan(std::string_view text)
{
    Plan plan;
    try {
        json::Reader::read(json::parse(text), plan, json::UnknownKeys::Refuse);
    } catch (const Error& error) {
        throw UsageError(fmt::format("The plan cannot be read: {}", error.what()));
    }
    return plan;
}

} // namespace kc::runner
