#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace kc {

/// Collects rows of features for trees. One function both computes and names them, so the two cannot fall out of step.
class Features {
public:
    /// The name is `group.name`. Unknown is NaN.
    void add(std::string_view group, std::string_view name, std::optional<double> value)
    {
        if (m_rows == 0) {
            m_names.push_back(std::string(group).append(".").append(name));
        }
        constexpr double largest = std::numeric_limits<float>::max();
        const bool known = value && *value >= -largest && *value <= largest;
        m_values.push_back(known ? static_cast<float>(*value) : std::numeric_limits<float>::quiet_NaN());
    }
    void endRow() { ++m_rows; }

    std::size_t rows() const { return m_rows; }
    const std::vector<std::string>& names() const { return m_names; }
    /// Row by row.
    const std::vector<float>& values() const { return m_values; }

private:
    std::size_t m_rows = 0;
    std::vector<std::string> m_names;
    std::vector<float> m_values;
};

} // namespace kc
