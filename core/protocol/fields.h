#pragma once

#include "core/base/error.h"
#include "core/domain/launch.h"
#include "core/protocol/plan.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <set>

/// JSON for any structure with a function `fields(io, value)` that calls `io(key, member)` for each member. One list
/// thus serves both directions.
namespace kc::runner::json {

using Json = nlohmann::ordered_json;

template <typename T>
concept Optional = requires(T value) { value.has_value(); };
template <typename T>
concept List = !std::is_same_v<T, std::string> && requires(T value) { value.emplace_back(); };
template <typename T>
concept Plain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

class Writer {
public:
    static constexpr bool reads = false;

    template <typename T>
    static Json of(const T& value)
    {
        if constexpr (Plain<T>) {
            return value;
        } else if constexpr (std::is_enum_v<T>) {
            return nameOf(value);
        } else if constexpr (std::is_same_v<T, Dim3>) {
            return formatDim3(value);
        } else if constexpr (Optional<T>) {
            return value ? of(*value) : Json();
        } else if constexpr (List<T>) {
            Json list = Json::array();
            for (const auto& item : value) {
                list.push_back(of(item));
            }
            return list;
        } else {
            Writer writer;
            fields(writer, const_cast<T&>(value)); // a Writer changes nothing
            return std::move(writer.m_object);
        }
    }

    template <typename T>
    void operator()(const char* key, const T& member)
    {
        m_object[key] = of(member);
    }

private:
    Json m_object = Json::object();
};

enum class UnknownKeys { Refuse, Ignore };

/// A missing key leaves its member as it is. A wrong value throws an Error that names the keys that lead to it.
class Reader {
public:
    static constexpr bool reads = true;

    template <typename T>
    static void read(const Json& json, T& value, UnknownKeys unknown)
    {
        if constexpr (Plain<T>) {
            expect(holds<T>(json), json, "what belongs there");
            value = json.get<T>();
        } else if constexpr (std::is_enum_v<T>) {
            const std::optional<T> named = json.is_string() ? fromName<T>(json.get<std::string>()) : std::nullopt;
            expect(named.has_value(), json, "one of " + listNames<T>());
            value = *named;
        } else if constexpr (std::is_same_v<T, Dim3>) {
            const std::optional<Dim3> shape = parseDim3(json.is_string() ? json.get<std::string>() : json.dump());
            expect(shape.has_value(), json, "a shape such as 16x16");
            value = *shape;
        } else if constexpr (Optional<T>) {
            if (!json.is_null()) {
                read(json, value.emplace(), unknown);
            }
        } else if constexpr (List<T>) {
            expect(json.is_array(), json, "a list");
            for (const Json& item : json) {
                read(item, value.emplace_back(), unknown);
            }
        } else {
            expect(json.is_object(), json, "an object");
            Reader reader(json, unknown);
            fields(reader, value);
            reader.finish();
        }
    }

    template <typename T>
    void operator()(const char* key, T& member)
    {
        m_known.insert(key);
        if (const auto found = m_object.find(key); found != m_object.end()) {
            try {
                read(*found, member, m_unknown);
            } catch (const Error& error) {
                throw Error(fmt::format(R"("{}": {})", key, error.what()));
            }
        }
    }

private:
    Reader(const Json& object, UnknownKeys unknown) : m_object(object), m_unknown(unknown) {}

    template <typename T>
    static bool holds(const Json& json)
    {
        if constexpr (std::is_same_v<T, bool>) {
            return json.is_boolean();
        } else if constexpr (std::is_integral_v<T>) {
            const double value = json.is_number() ? json.get<double>() : -1;
            const bool whole = value >= 0 && value < 0x1p63 && value == std::floor(value);
            return (json.is_number_unsigned() || whole) && std::in_range<T>(json.get<std::uint64_t>());
        } else {
            return std::is_floating_point_v<T> ? json.is_number() : json.is_string();
        }
    }

    static void expect(bool holds, const Json& json, std::string_view expected)
    {
        if (!holds) {
            throw Error(fmt::format("{:.40} is not {}.", json.dump(-1, ' ', true), expected));
        }
    }

    void finish() const
    {
        for (const auto& item : m_object.items()) {
            if (m_unknown == UnknownKeys::Refuse && !m_known.contains(item.key())) {
                throw Error(fmt::format(R"(the key "{}" is not known.)", item.key()));
            }
        }
    }

    const Json& m_object;
    UnknownKeys m_unknown;
    std::set<std::string_view> m_known;
};

template <typename Io>
void fields(Io& io, TaskName& name)
{
    io("program", name.program);
    io("kernel", name.kernel);
    io("params", name.params);
}

inline Json parse(std::string_view text)
{
    constexpr int deepest = 16;
    Json json = Json::parse(text, [](int depth, Json::parse_event_t, Json&) { return depth <= deepest; }, false);
    if (!json.is_object()) {
        throw Error("it is cut short, or not a JSON object.");
    }
    return json;
}

inline std::string dump(const Json& json)
{
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace kc::runner::json
