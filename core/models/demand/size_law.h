#pragma once

#include "core/domain/launch.h"
#include "core/domain/params.h"
#include "core/domain/work.h"

#include <functional>
#include <span>

namespace kc {

/// log(wanted / known) for each parameter.
using SizeOffset = std::vector<double>;

/// Nothing unless `known` has exactly the wanted parameters, and differs only in those that are sizes.
std::optional<SizeOffset> offsetBetween(std::string_view known, std::span<const Param> wanted);
double lengthOf(const SizeOffset& offset);

/// How a kernel's figures grow with its parameters: a power law, fitted on known sizes near the one wanted. Where they
/// do not vary a parameter, growth with it is taken to be proportional.
class SizeLaw {
public:
    struct Point {
        SizeOffset offset;
        std::size_t series = 0; ///< figures are compared only within one
    };

    /// A figure at each point, by its index.
    template <typename T>
    using At = std::function<T(std::size_t point)>;

    /// `points` are nearest first, and there is at least one. `pull` is how strongly the law is held to proportion: the
    /// noisier the figures, the more.
    SizeLaw(std::vector<Point> points, double pull);

    /// The figure at the wanted size, over that at a size which is `offset` from it.
    double factor(const At<std::optional<double>>& figure, const SizeOffset& offset) const;

    /// The nearest point's, at the wanted size.
    Launch launch(const At<const Launch&>& launchAt) const;
    Work work(const At<const Work&>& workAt) const;

private:
    std::vector<Point> m_points;
    double m_pull;
};

} // namespace kc
