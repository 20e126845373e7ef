#pragma once

#include "core/protocol/events.h"

namespace kc::runner {

/// Follows the output of processes that work through a plan, so that when one dies the next can take up the rest.
class Sweep {
public:
    explicit Sweep(Plan plan) : m_plan(std::move(plan)) {}

    /// A line of output: an event, or else text that is not one.
    struct Line {
        std::optional<Event> event;
        std::string text;
    };

    /// Takes any piece of the output, and gives the lines that it completes.
    std::vector<Line> take(std::string_view output);
    /// The process has ended. Gives the task that it was in, which is not tried again.
    std::optional<Started> interrupt();

    /// The plan, less the tasks that were started.
    const Plan& rest() const { return m_plan; }
    bool done() const { return m_done; }
    /// Whether the process now running has started any task.
    bool advanced() const { return m_advanced; }

private:
    void note(const Event& event);

    Plan m_plan;
    std::string m_unfinishedLine;
    std::optional<Started> m_current;
    bool m_done = false;
    bool m_advanced = false;
};

} // namespace kc::runner
