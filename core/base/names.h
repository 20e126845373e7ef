#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace kc {

/// The names under which an enum's values appear in files, commands and JSON. Specialise it with an array `all`, in the
/// order of the enumerators.
template <typename Enum>
struct Names;

template <typename Enum>
constexpr std::size_t countOf = Names<Enum>::all.size();

template <typename Enum>
constexpr std::size_t indexOf(Enum value)
{
    return static_cast<std::size_t>(value);
}

template <typename Enum>
constexpr std::string_view nameOf(Enum value)
{
    return Names<Enum>::all.at(indexOf(value));
}

template <typename Enum>
constexpr std::array<Enum, countOf<Enum>> valuesOf()
{
    std::array<Enum, countOf<Enum>> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = static_cast<Enum>(i);
    }
    return values;
}

template <typename Enum>
constexpr std::optional<Enum> fromName(std::string_view name)
{
    for (const Enum value : valuesOf<Enum>()) {
        if (nameOf(value) == name) {
            return value;
        }
    }
    return std::nullopt;
}

/// "cold, warm", for messages.
template <typename Enum>
std::string listNames()
{
    std::string list;
    for (const std::string_view name : Names<Enum>::all) {
        list.append(list.empty() ? "" : ", ").append(name);
    }
    return list;
}

/// One T for each value of an enum.
template <typename Enum, typename T = double>
struct Per : std::array<T, countOf<Enum>> {
    constexpr T& operator[](Enum key) { return this->data()[indexOf(key)]; }
    constexpr const T& operator[](Enum key) const { return this->data()[indexOf(key)]; }
};

} // namespace kc
