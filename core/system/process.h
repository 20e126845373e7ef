#pragma once

#include "core/base/progress.h"

#include <chrono>
#include <filesystem>
#include <memory>
#include <vector>

namespace kc {

/// Where a child's standard streams lead.
enum class Streams {
    Collected,
    Merged,         ///< collected, with its errors among its output
    Shared,         ///< it uses our own three
    SharedNoOutput, ///< the same, but its output goes to our standard error
};

struct ProcessRequest {
    std::filesystem::path program;
    /// Passed as they are: no shell sees them.
    std::vector<std::string> arguments{};
    std::string input{};
    std::chrono::milliseconds timeout = std::chrono::minutes(2);
    std::size_t mostOutputBytes = std::size_t{1} << 30U;
    /// NAME=VALUE, on top of our own environment.
    std::vector<std::string> environment{};
    std::filesystem::path folder{}; ///< to run in; ours if empty
    Streams streams = Streams::Collected;
    std::chrono::milliseconds grace = std::chrono::seconds(2); ///< between SIGTERM and SIGKILL
};

struct ProcessResult {
    int status = 0;
    std::string out;
    std::string err;
};

/// Runs a program to its end; an exit status other than 0 is for the caller to judge. Throws an AbsentError if it
/// cannot start, an Error if it crashes or passes a limit, and Cancelled on a stop. It and its children end in any
/// case.
ProcessResult runProcess(const ProcessRequest& request, const Progress& progress = {});

/// A program that runs beside its caller, who reads its output as it comes. It and its children end with this object.
/// The request's timeout and output limit do not apply. For one thread.
class Process {
public:
    /// Throws an AbsentError if it cannot start.
    explicit Process(const ProcessRequest& request);
    ~Process();

    /// Waits up to `wait` for output, and gives what came since the last call. `status` is that of `status()`.
    ProcessResult read(std::chrono::milliseconds wait);
    /// False once `read` has given the last of its output.
    bool running() const;
    /// The exit status; 128 and the number of the signal if one ended it.
    int status() const;
    bool crashed() const;
    /// Asks it to stop as Ctrl-C does, unless it shares our terminal and so hears that itself.
    void interrupt();
    /// Sends SIGTERM, and SIGKILL to what is left after its grace. `read` then gives the last of its output.
    void end();

private:
    class Child;
    std::unique_ptr<Child> m_child;
    bool m_running = true;
};

} // namespace kc
