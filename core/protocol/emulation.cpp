#include "core/protocol/emulation.h"

#include "core/base/error.h"

#include <nlohmann/json.hpp>

namespace kc::emulation {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hello, ptxTarget)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModuleTexts, texts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RegistersQuery, module, symbol)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeQuery, launch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NewLaunch, module, target, lastTarget, values, trace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launched, launch, sampled, readsIncomplete)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Notice, kind, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, gpu, exact)

namespace {

std::string lineOf(const nlohmann::json& json)
{
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <std::size_t Kind = 0>
Message messageOf(std::size_t kind, const nlohmann::json& body)
{
    if constexpr (Kind + 1 < std::variant_size_v<Message>) {
        if (kind != Kind) {
            return messageOf<Kind + 1>(kind, body);
        }
    }
    return body.get<std::variant_alternative_t<Kind, Message>>();
}

} // namespace

std::string formatMessage(const Message& message)
{
    return std::visit([&](const auto& body) { return lineOf({message.index(), body}); }, message);
}

Message parseMessage(std::string_view line)
{
    // No message has a fraction, and a huge one has no conversion to an int.
    const auto isWhole = [](int, nlohmann::json::parse_event_t, const nlohmann::json& value) {
        return !value.is_number_float();
    };
    try {
        const nlohmann::json json = nlohmann::json::parse(line, isWhole);
        return messageOf(json.at(0).get<std::size_t>(), json.at(1));
    } catch (const nlohmann::json::exception&) {
        throw Error("The program wrote to the emulator's connection, which is not one of its own files.");
    }
}

std::string formatSettings(const Settings& settings)
{
    return lineOf(settings);
}

Settings parseSettings(std::string_view line)
{
    return nlohmann::json::parse(line).get<Settings>();
}

} // namespace kc::emulation
