#pragma once

#include "core/domain/units.h"

#include <map>
#include <optional>
#include <string>

namespace kc {

/// A metric that we use, under the name that current versions of Nsight Compute give it on the raw page.
struct NcuMetric {
    std::string name;
    /// A value times ten to this power is in bytes, microseconds, cycles or percent, or such units a microsecond.
    int exponent = 0;
    bool unitKnown = true;
};

/// Takes a metric's name in any version, or its label on the details page. Nothing for a metric that we do not use.
std::optional<NcuMetric> ncuMetric(std::string_view nameOrLabel, std::string_view unit);

/// What was collected for one launch.
class NcuMetrics {
public:
    /// The first value stays, as sections repeat metrics.
    void set(const NcuMetric& metric, double value);

    std::optional<double> value(std::string_view name) const;
    /// A counter's sum over the GPU and the launch, also where only its rate was collected.
    std::optional<double> total(std::string_view counter) const;
    /// The rest of the name, and the value, of each metric that starts and ends so.
    std::map<std::string, double> between(std::string_view start, std::string_view end) const;

    std::optional<Microseconds> duration() const;
    std::optional<Megahertz> clock() const;

private:
    std::map<std::string, double, std::less<>> m_values;
};

} // namespace kc
