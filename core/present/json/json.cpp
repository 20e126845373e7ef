#include "core/present/json/json.h"

#include <cmath>

namespace kc {

Json textOrNull(const std::string& text)
{
    return text.empty() ? Json() : Json(text);
}

Json numberJson(double number)
{
    constexpr double largestExact = 9e15;
    const bool whole = number == std::floor(number) && std::abs(number) < largestExact;
    return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

std::string textOf(const Json& value, int indent)
{
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace kc
