#include "core/formats/io/json_members.h"

#include "core/base/text.h"
#include "core/formats/io/json_items.h"
#include "core/formats/io/limits.h"

#include <nlohmann/json.hpp>
#include <simdjson.h>

#include <charconv>

namespace kc {
namespace {

namespace ondemand = simdjson::ondemand;

/// Numbers go unchecked, since a profiler that divides by a time of 0 writes inf or nan.
bool takeRaw(ondemand::value& value, std::string_view& text)
{
    text = value.raw_json_token();
    const bool nested = text.starts_with('{') || text.starts_with('[');
    const bool taken = !nested || simdjson::to_json_string(value).get(text) == simdjson::SUCCESS;
    text = trim(text);
    return taken;
}

} // namespace

struct JsonMembers::Parser : ondemand::parser {};

JsonMembers::JsonMembers() : m_parser(std::make_unique<Parser>()) {}
JsonMembers::~JsonMembers() = default;

bool JsonMembers::read(std::string_view object)
{
    m_members.clear();
    m_padded.assign(object).append(simdjson::SIMDJSON_PADDING, ' ');
    ondemand::document document;
    ondemand::object fields;
    if (m_parser->iterate(m_padded.data(), object.size(), m_padded.size()).get(document) != simdjson::SUCCESS ||
        document.get_object().get(fields) != simdjson::SUCCESS) {
        return false;
    }
    for (auto next : fields) {
        ondemand::field field;
        std::string_view value;
        if (std::move(next).get(field) != simdjson::SUCCESS || !takeRaw(field.value(), value)) {
            return false;
        }
        const std::string_view keyAndColon(field.key().raw(), value.data());
        m_members.push_back({keyAndColon.substr(0, keyAndColon.rfind('"')), value});
    }
    return true;
}

std::string_view JsonMembers::operator[](std::string_view key) const
{
    for (const Member& member : m_members) {
        if (member.key == key) {
            return member.value;
        }
    }
    return {};
}

std::string_view JsonMembers::word(std::string_view key) const
{
    const std::string_view value = (*this)[key];
    return value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
}

std::optional<double> JsonMembers::number(std::string_view key) const
{
    const std::string_view text = word(key);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool whole = error == std::errc() && end == text.data() + text.size();
    return whole && value >= 0 && value <= limits::figure ? std::optional(value) : std::nullopt;
}

std::string decodeJsonString(std::string_view value)
{
    const nlohmann::json parsed = nlohmann::json::parse(value, nullptr, false);
    // PyTorch does not escape every name that it writes.
    return parsed.is_discarded() && value.starts_with('"') ? std::string(trim(value.substr(1, value.size() - 2)))
                                                           : textOf(parsed);
}

} // namespace kc
