#include "core/present/advice/dispatch_header.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace kc {
namespace {

/// Words that a kernel or a parameter may well be called, and that C++ or the header has taken.
constexpr std::string_view takenWords =
    "and asm auto bool break case catch char class concept const continue default delete do double else enum explicit "
    "export extern false float for friend goto if inline int long mutable namespace new not operator or private "
    "protected public register requires return short signed sizeof static struct switch template this throw true try "
    "typedef typename union unsigned using virtual void volatile while xor gpu rule rules std linux unix "
    "alignas alignof and_eq bitand bitor char8_t char16_t char32_t co_await co_return co_yield compl const_cast "
    "consteval constexpr constinit decltype dynamic_cast noexcept not_eq nullptr or_eq reinterpret_cast static_assert "
    "static_cast thread_local typeid typeof wchar_t xor_eq Rule Variant NULL EOF NAN INFINITY errno stdin stdout "
    "stderr";

/// A C++ name for each of `names`, no two alike.
std::vector<std::string> identifiersFor(std::span<const std::string> names)
{
    std::vector<std::string> identifiers;
    for (const std::string& name : names) {
        std::string spaced = name;
        std::ranges::replace_if(spaced, [](unsigned char c) { return c > 'z' || std::isalnum(c) == 0; }, ' ');
        std::string identifier;
        for (const std::string_view word : split(spaced, " ")) {
            identifier.append(identifier.empty() ? "" : "_").append(word);
        }
        if (identifier.empty() || std::isdigit(identifier.front()) != 0) {
            identifier.insert(0, "v");
        }
        const std::string stem = identifier;
        for (int suffix = 2; std::ranges::count(identifiers, identifier) != 0 ||
                             std::ranges::count(split(takenWords, " "), identifier) != 0;
             ++suffix) {
            identifier = fmt::format("{}_{}", stem, suffix);
        }
        identifiers.push_back(identifier);
    }
    return identifiers;
}

std::string stringLiteral(std::string_view text)
{
    std::string literal = "\"";
    for (const char c : text) {
        const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
        literal += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
    return literal + '"';
}

/// The margins at the sizes that a rule covers.
std::string marginsIn(const VariantAdvice& advice, const GpuVariants& gpu, const std::string& variant, double from,
                      double to)
{
    std::vector<double> margins;
    bool measured = true;
    bool tooClose = true;
    for (std::size_t i = 0; i < advice.sizes.size(); ++i) {
        const Choice& choice = gpu.choices[i];
        if (choice.margin && choice.best()->name == variant && advice.sizes[i] >= from && advice.sizes[i] <= to) {
            margins.push_back(100 * *choice.margin);
            measured &= choice.measured;
            tooClose &= choice.tooClose();
        }
    }
    if (margins.empty()) {
        return "no other runs";
    }
    const auto [least, most] = std::ranges::minmax(margins);
    return fmt::format("by {:.0f} to {:.0f}%, {}{}", least, most, measured ? "measured" : "predicted",
                       tooClose ? "; too close to call" : "");
}

constexpr std::string_view dispatchTemplate =
    R"(// The fastest variant by GPU and size, from `kernelcast advise variant`. It needs C++17.
// A margin marked "predicted" was not measured.{simulated}
#pragma once

#include <string_view>

namespace kernelcast::{family} {{

enum class Variant {{ {variants} }};

struct Rule {{
    std::string_view gpu;
    double from; // {axis}
    Variant variant;
}};

// A GPU's rules go from large sizes to small. The empty name is any other GPU: it gets what wins most often.
inline constexpr Rule rules[] = {{
{rules}}};

// `gpu` is the name that the driver reports, as in cudaDeviceProp::name.
constexpr Variant choose(std::string_view gpu{parameters})
{{
    for (const Rule& rule : rules) {{
        if ((rule.gpu == gpu || rule.gpu.empty()) && {size} >= rule.from) {{
            return rule.variant;
        }}
    }}
    return Variant::{usual};
}}

}} // namespace kernelcast::{family}
)";

} // namespace

std::string dispatchHeader(const VariantAdvice& advice)
{
    const std::vector<std::string> identifiers = identifiersFor(advice.variants);
    const auto identifierOf = [&](const std::string& name) {
        return identifiers.at(
            static_cast<std::size_t>(std::ranges::find(advice.variants, name) - advice.variants.begin()));
    };
    std::string rules;
    std::map<std::string, int> wins;
    for (const GpuVariants& gpu : advice.gpus) {
        std::vector<Crossover> steps = gpu.crossovers;
        for (const Choice& choice : gpu.choices) {
            if (choice.best()) {
                ++wins[choice.best()->name];
            }
        }
        if (const auto first = std::ranges::find_if(gpu.choices, &Choice::best); first != gpu.choices.end()) {
            steps.insert(steps.begin(), {.size = 0, .below = {}, .above = first->best()->name});
        }
        for (double to = advice.sizes.back(); !steps.empty(); to = steps.back().size, steps.pop_back()) {
            const Crossover& step = steps.back();
            rules += fmt::format("    {{{}, {:.6g}, Variant::{}}}, // {}\n", stringLiteral(gpu.gpu), step.size,
                                 identifierOf(step.above), marginsIn(advice, gpu, step.above, step.size, to));
        }
    }
    const std::string usual =
        identifierOf(std::ranges::max(advice.variants, {}, [&](const std::string& name) { return wins[name]; }));
    rules += fmt::format("    {{\"\", 0, Variant::{}}},\n", usual);

    const std::vector<std::string> axis = identifiersFor(advice.axis);
    return fmt::format(dispatchTemplate, fmt::arg("family", advice.family.empty() ? "variants" : advice.family),
                       fmt::arg("simulated", advice.simulated ? " These rest on simulated runs." : ""),
                       fmt::arg("variants", join(identifiers)), fmt::arg("rules", rules), fmt::arg("usual", usual),
                       fmt::arg("axis", axis.empty() ? "one size was compared" : "the least " + join(axis, " * ")),
                       fmt::arg("parameters", axis.empty() ? "" : ", double " + join(axis, ", double ")),
                       fmt::arg("size", axis.empty() ? "0" : join(axis, " * ")));
}

} // namespace kc
