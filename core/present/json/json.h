#pragma once

#include <nlohmann/json.hpp>

#include <optional>

namespace kc {

using Json = nlohmann::ordered_json;

template <typename T>
Json orNull(const std::optional<T>& value)
{
    return value ? Json(*value) : Json();
}

/// Null when it is empty.
Json textOrNull(const std::string& text);
/// A whole number has no decimal point.
Json numberJson(double number);

/// On one line, unless it is indented. Bytes that are not UTF-8 are replaced.
std::string textOf(const Json& value, int indent = -1);

} // namespace kc
