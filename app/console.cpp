#include "app/console.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>

namespace kc {
namespace {

std::stop_source interruption;
bool progressShown = false;

void clearProgress()
{
    if (std::exchange(progressShown, false)) {
        fmt::print(stderr, "\r\x1b[K");
    }
}

void showProgress(const std::string& stage, double fraction)
{
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds pause(200);
    static Clock::time_point next = Clock::now() + pause;
    if (Clock::now() >= next) {
        next = Clock::now() + pause;
        fmt::print(stderr, "\r\x1b[K{:3}% {}", static_cast<int>(100 * fraction), stage);
        progressShown = true;
    }
}

} // namespace

Progress consoleProgress()
{
    std::signal(SIGINT, [](int) {
        std::signal(SIGINT, SIG_DFL);
        interruption.request_stop();
    });
    Progress::Sink sink{.warn = [](const std::string& warning) { printMessage("warning: " + warning); }};
    if (isatty(STDERR_FILENO) != 0) {
        sink.advance = showProgress;
    }
    return {sink, interruption.get_token()};
}

std::string printable(std::string text)
{
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, ' ');
    return text;
}

void printMessage(std::string_view message)
{
    clearProgress();
    std::fflush(stdout); // so that a note follows its result where both go to one file
    fmt::print(stderr, "{}\n", message);
}

void printMessages(std::span<const std::string> messages)
{
    std::ranges::for_each(messages, printMessage);
}

void printLine(std::string_view line)
{
    clearProgress();
    fmt::print("{}\n", line);
}

void printJson(const Json& value)
{
    printLine(textOf(value, isatty(STDOUT_FILENO) != 0 ? 2 : -1));
}

} // namespace kc
