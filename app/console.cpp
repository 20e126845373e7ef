#include "app/console.h"

#include "core/base/parallel.h"
#include "core/base/text.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <tuple>

namespace kc {
namespace {

std::stop_source interruption;
std::atomic<bool> progressShown = false; // Qt may print from any thread

/// A standard error that is closed, full or a pipe with no reader must not end the job, so a failure is ignored.
void printAside(const std::string& text)
{
    const auto onBrokenPipe = std::signal(SIGPIPE, SIG_IGN);
    std::ignore = std::fputs(text.c_str(), stderr);
    std::signal(SIGPIPE, onBrokenPipe);
}

/// Names come from files, and a terminal would obey the control codes in them.
std::string withoutEscapes(std::string_view text)
{
    std::string safe(text);
    std::ranges::replace_if(
        safe, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == '\x7f'; }, ' ');
    return safe;
}

void clearProgress()
{
    if (progressShown.exchange(false)) {
        printAside("\r\x1b[K");
    }
}

void showProgress(const std::string& stage, double fraction)
{
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds pause(200);
    static Clock::time_point next = Clock::now() + pause;
    if (Clock::now() >= next) {
        next = Clock::now() + pause;
        printAside(fmt::format("\r\x1b[K{:3}% {}", static_cast<int>(100 * fraction), printable(stage)));
        progressShown = true;
    }
}

/// A terminal gets it indented.
int jsonIndent()
{
    return isatty(STDOUT_FILENO) != 0 ? 2 : -1;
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
    printAside(withoutEscapes(message) + '\n');
}

void printMessages(std::span<const std::string> messages)
{
    std::ranges::for_each(messages, printMessage);
}

void printLine(std::string_view line)
{
    clearProgress();
    static const bool onTerminal = isatty(STDOUT_FILENO) != 0;
    fmt::print("{}\n", onTerminal ? withoutEscapes(line) : line);
}

void printJson(const Json& value)
{
    printLine(textOf(value, jsonIndent()));
}

void printJsonArray(std::size_t count, const std::function<Json(std::size_t)>& item)
{
    constexpr std::size_t itemsInPart = 256;
    constexpr std::size_t mostThreads = 16;
    const int indent = jsonIndent();
    std::vector<std::string> parts((count + itemsInPart - 1) / itemsInPart);
    inParallel(parts.size(), mostThreads, {}, [&](std::size_t part, const Progress&) {
        for (std::size_t i = part * itemsInPart; i < std::min(count, (part + 1) * itemsInPart); ++i) {
            parts[part].append(i == 0 ? "" : ",").append(textOf(item(i), indent));
        }
    });
    printLine("[" + join(parts, "") + "]");
}

} // namespace kc
