#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>

namespace kc {

/// A job's line to whoever started it: progress and warnings go out, and a request to stop comes in.
/// A default-constructed one reports to nobody and never stops.
class Progress {
public:
    struct Sink {
        std::function<void(const std::string& stage, double fraction)> advance{};
        std::function<void(const std::string& warning)> warn{};
    };

    Progress() = default;
    Progress(Sink sink, std::stop_token stop);

    /// The `index`th of `count` equal parts of this job, reporting under the name `stage`.
    Progress part(std::string stage, std::size_t index, std::size_t count) const;
    /// The stretch of this job between two fractions, under the same name.
    Progress between(double from, double to) const;

    /// Reports how much of this part is done, and throws Cancelled if a stop was requested.
    void advance(double fraction) const;
    void advance(std::size_t done, std::size_t total) const;
    /// Throws Cancelled if a stop was requested.
    void check() const;
    bool stopRequested() const { return m_stop.stop_requested(); }
    void warn(const std::string& warning) const;

private:
    Sink m_sink;
    std::stop_token m_stop;
    std::string m_stage;
    double m_start = 0.0;
    double m_length = 1.0;
};

} // namespace kc
