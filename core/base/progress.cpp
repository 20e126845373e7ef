#include "core/base/progress.h"

#include "core/base/error.h"

#include <algorithm>

namespace kc {
namespace {

double share(std::size_t done, std::size_t total)
{
    return static_cast<double>(done) / static_cast<double>(std::max<std::size_t>(total, 1));
}

} // namespace

Progress::Progress(Sink sink, std::stop_token stop) : m_sink(std::move(sink)), m_stop(std::move(stop)) {}

Progress Progress::part(std::string stage, std::size_t index, std::size_t count) const
{
    Progress result = between(share(index, count), share(index + 1, count));
    result.m_stage = std::move(stage);
    result.advance(0.0);
    return result;
}

Progress Progress::between(double from, double to) const
{
    Progress result = *this;
    result.m_start = m_start + from * m_length;
    result.m_length = (to - from) * m_length;
    return result;
}

void Progress::advance(double fraction) const
{
    if (m_sink.advance) {
        m_sink.advance(m_stage, m_start + std::clamp(fraction, 0.0, 1.0) * m_length);
    }
    check();
}

void Progress::advance(std::size_t done, std::size_t total) const
{
    advance(share(done, total));
}

void Progress::check() const
{
    if (stopRequested()) {
        throw Cancelled();
    }
}

void Progress::warn(const std::string& warning) const
{
    if (m_sink.warn) {
        m_sink.warn(warning);
    }
}

} // namespace kc
