#pragma once

#include <string>
#include <variant>
#include <vector>

namespace kc::emulation {

// What the runtime library tells `kernelcast emulate`, a line of JSON at a time. Each process has a connection of its
// own, and numbers its modules and its distinct launches from 0.

/// Holds the name of the socket.
constexpr const char* socketVariable = "KERNELCAST_EMULATION";

/// The answer is a `Settings`.
struct Hello {
    int ptxTarget = 0;
};

struct ModuleTexts {
    std::vector<std::string> texts;
};

/// The answer is a number, as is that of the next.
struct RegistersQuery {
    int module = 0;
    std::string symbol;
};

struct TimeQuery {
    std::size_t launch = 0;
};

/// The answer is 1 if the program is to end after it, else 0.
struct NewLaunch {
    int module = 0;
    int target = 0; ///< of its PTX, as is the next
    int lastTarget = 0;
    std::vector<std::string> values; ///< one for each parameter; empty for a pointer or a structure
    std::string trace;               ///< as a traced kernel of one launch
};

struct Launched {
    std::size_t launch = 0;
    bool sampled = false;
    bool readsIncomplete = false;
};

struct Notice {
    enum Kind : int { Warning, Lacking, Fault, Refusal, TimerRead };

    Kind kind = Warning;
    std::string text;
};

using Message = std::variant<Hello, ModuleTexts, RegistersQuery, TimeQuery, NewLaunch, Launched, Notice>;

struct Settings {
    std::string gpu; ///< its whole datasheet
    bool exact = false;
};

std::string formatMessage(const Message& message);
/// Throws an Error if the line is none.
Message parseMessage(std::string_view line);
std::string formatSettings(const Settings& settings);
Settings parseSettings(std::string_view line);

} // namespace kc::emulation
