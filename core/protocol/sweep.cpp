#include "core/protocol/sweep.h"

#include "core/base/error.h"

#include <utility>

namespace kc::runner {

std::vector<Sweep::Line> Sweep::take(std::string_view output)
{
    std::vector<Line> lines;
    for (std::size_t end = 0; (end = output.find('\n')) != std::string_view::npos; output.remove_prefix(end + 1)) {
        Line& line = lines.emplace_back(Line{{}, std::exchange(m_unfinishedLine, {}).append(output.substr(0, end))});
        try {
            if (holdsEvent(line.text)) {
                note(line.event.emplace(parseEvent(line.text)));
            }
        } catch (const Error& error) {
            line.text = std::string("A line from the runner was left out: ") + error.what();
        }
    }
    m_unfinishedLine += output;
    return lines;
}

void Sweep::note(const Event& event)
{
    if (const auto* const started = std::get_if<Started>(&event)) {
        m_current = *started;
        m_advanced = true;
        m_plan.skips.push_back({started->device.name, started->device.ordinal, started->task});
    } else if (outcomeIn(event) != nullptr) {
        m_current.reset();
    }
    m_done = m_done || std::holds_alternative<Done>(event);
}

std::optional<Started> Sweep::interrupt()
{
    m_unfinishedLine.clear();
    m_advanced = false;
    return std::exchange(m_current, {});
}

} // namespace kc::runner
