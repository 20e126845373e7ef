#pragma once

#include <atomic>
#include <string>
#include <string_view>

namespace kc::tracer {

/// One line of the trace, as core/formats/kernelcast/tracer_log.h describes them.
std::string traceLine(std::string_view kind, std::string_view fields = {});

/// This process's file in the folder of a trace. Writing to it never waits for a reader, and outlasts a crash.
class TraceFile {
public:
    /// Says on standard error if it cannot be made.
    explicit TraceFile(const std::string& folder);

    bool usable() const { return !m_failed; }
    /// Whole lines, from any thread.
    void append(std::string_view lines);

private:
    void fail();

    std::string m_path;
    std::atomic<bool> m_failed = false;
};

} // namespace kc::tracer
