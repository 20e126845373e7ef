#include "core/source/signatures.h"

#include "core/domain/kernel_names.h"
#include "core/ptx/machine/device.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

constexpr std::string_view exampleCount = "1048576";

/// The C++ types of a demangled function's parameters; none for a name with C linkage.
std::vector<std::string> parameterTypes(const std::string& mangled)
{
    const std::string signature = demangle(mangled);
    const std::string name = ptx::plainName(mangled);
    std::vector<std::string> types;
    int depth = 0;
    for (const char c : signature.substr(signature.find(name) + name.size())) {
        depth += static_cast<int>(c == '(' || c == '<') - static_cast<int>(c == ')' || c == '>');
        if (depth == 1 && (c == '(' || c == ',')) {
            types.emplace_back();
        } else if (depth > 0) {
            types.back() += c;
        }
    }
    return types;
}

std::string exampleArgument(const ptx::Parameter& parameter, std::string_view type)
{
    static constexpr auto elements = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"double", "f64"}, {"half", "f16"}, {"char", "u8"}, {"short", "i16"}, {"long", "i64"}, {"int", "i32"}});
    const auto mentions = [&](std::string_view word) { return type.find(word) != std::string_view::npos; };
    if (parameter.isAggregate) {
        return "# the members of " + describeParameter(parameter);
    }
    if (mentions("*") || (type.empty() && parameter.bytes == sizeof(void*) && !parameter.type.isReal())) {
        const auto* const element =
            std::ranges::find_if(elements, [&](const auto& known) { return mentions(known.first); });
        return fmt::format("{}[{}]", element == elements.end() ? "f32" : element->second, exampleCount);
    }
    const bool isReal = parameter.type.isReal() || mentions("float") || mentions("double");
    return fmt::format("{}{}={}", isReal ? 'f' : 'i', parameter.type.bits,
                       isReal || parameter.bytes < 4 ? "1" : exampleCount);
}

} // namespace

std::vector<KernelSignature> kernelsIn(const CompiledFile& file)
{
    std::vector<KernelSignature> kernels;
    for (const ptx::Function& function : ptx::parseModule(file.ptx, file.name).functions) {
        if (!function.isKernel || function.code.empty()) {
            continue;
        }
        const std::string signature = demangle(function.name);
        KernelSignature& kernel =
            kernels.emplace_back(KernelSignature{signature.substr(signature.find(ptx::plainName(function.name))), {}});
        std::vector<std::string> types = parameterTypes(function.name);
        types.resize(function.parameters.size());
        std::ranges::transform(function.parameters, types, std::back_inserter(kernel.arguments), exampleArgument);
    }
    return kernels;
}

} // namespace kc
