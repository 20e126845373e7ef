#include "core/base/error.h"
#include "core/base/text.h"
#include "core/ptx/machine/device.h"

#include <fmt/core.h>

#include <cstring>

namespace kc::ptx {
namespace {

[[noreturn]] void rejectArguments(const Function& kernel, const std::string& problem)
{
    std::vector<std::string> wanted;
    wanted.reserve(kernel.parameters.size());
    for (const Parameter& parameter : kernel.parameters) {
        wanted.push_back(describeParameter(parameter));
    }
    throw Error(
        fmt::format("{}: {} takes {}.", problem, plainName(kernel.name), wanted.empty() ? "none" : join(wanted, "; ")));
}

bool fits(const Scalar& value, const Parameter& parameter)
{
    return parameter.isAggregate ||
           (sizeOf(value.type) == parameter.bytes &&
            (parameter.type.kind == Type::Bits || isFloating(value.type) == parameter.type.isReal()));
}

Scalar valueOf(const KernelArgument& argument, const Memory& memory)
{
    const auto* const buffer = std::get_if<std::string>(&argument);
    return buffer != nullptr ? Scalar{ElementType::U64, memory.addressOf(*buffer)} : std::get<Scalar>(argument);
}

} // namespace

std::string describeParameter(const Parameter& parameter)
{
    if (parameter.isAggregate) {
        return fmt::format("a structure of {} bytes", parameter.bytes);
    }
    if (parameter.type.isReal()) {
        return fmt::format("f{}", parameter.type.bits);
    }
    // Newer targets declare every parameter as untyped bits.
    const std::string type = parameter.type.kind == Type::Bits ? fmt::format("{} bits", parameter.type.bits)
                                                               : fmt::format("i{}", parameter.type.bits);
    return parameter.bytes == sizeof(Word) ? "a buffer or " + type : type;
}

std::vector<std::byte> packArguments(const Function& kernel, std::span<const KernelArgument> arguments,
                                     const Memory& memory)
{
    std::vector<std::byte> packed;
    std::size_t used = 0;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const Parameter& parameter = kernel.parameters[i];
        const std::size_t laterParameters = kernel.parameters.size() - i - 1;
        packed.resize(parameter.offset + parameter.bytes);
        for (Word filled = 0, widest = 1; filled < parameter.bytes; ++used) {
            const bool restMayBePadding = roundUp(filled, widest) == parameter.bytes;
            if (restMayBePadding && arguments.size() - used <= laterParameters) {
                break;
            }
            if (used == arguments.size()) {
                rejectArguments(kernel, fmt::format("Too few arguments ({})", used));
            }
            const Scalar value = valueOf(arguments[used], memory);
            const Word size = sizeOf(value.type);
            const Word offset = roundUp(filled, size);
            if (restMayBePadding && offset + size > parameter.bytes) {
                break;
            }
            if (!fits(value, parameter) || offset + size > parameter.bytes) {
                rejectArguments(kernel, fmt::format("Argument {} is not {}", used + 1, describeParameter(parameter)));
            }
            std::memcpy(&packed[parameter.offset + offset], &value.bits, size);
            filled = offset + size;
            widest = std::max(widest, size);
        }
    }
    if (used < arguments.size()) {
        rejectArguments(kernel, fmt::format("Too many arguments ({})", arguments.size()));
    }
    return packed;
}

} // namespace kc::ptx
