#include "core/models/demand/size_law.h"

#include "core/models/ridge.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kc {

std::optional<SizeOffset> offsetBetween(std::string_view known, std::span<const Param> wanted)
{
    const std::vector<Param> own = parseParams(known);
    if (own.size() != wanted.size()) {
        return std::nullopt;
    }
    SizeOffset offset;
    for (const Param& param : wanted) {
        const auto same = std::ranges::find_if(own, [&](const Param& p) { return p.name == param.name; });
        if (same == own.end() || (*same != param && !(same->magnitude() && param.magnitude()))) {
            return std::nullopt;
        }
        offset.push_back(std::log(param.magnitude().value_or(1) / same->magnitude().value_or(1)));
    }
    return offset;
}

double lengthOf(const SizeOffset& offset)
{
    return std::sqrt(std::inner_product(offset.begin(), offset.end(), offset.begin(), 0.0));
}

SizeLaw::SizeLaw(std::vector<Point> points, double pull) : m_points(std::move(points)), m_pull(pull) {}

double SizeLaw::factor(const At<std::optional<double>>& figure, const SizeOffset& offset) const
{
    Ridge exponents(std::vector<double>(offset.size(), 1.0), m_pull);
    std::vector<double> figures;
    std::vector<double> step(offset.size());
    for (const Point& far : m_points) {
        const double from = figure(figures.size()).value_or(0);
        const double weight = std::exp(lengthOf(m_points.front().offset) - lengthOf(far.offset));
        for (std::size_t near = 0; near < figures.size(); ++near) {
            if (m_points[near].series == far.series && from > 0 && figures[near] > 0) {
                std::ranges::transform(far.offset, m_points[near].offset, step.begin(), std::minus());
                exponents.observe(step, std::log(figures[near] / from), weight);
            }
        }
        figures.push_back(from);
    }
    return std::exp(std::inner_product(offset.begin(), offset.end(), exponents.solve().begin(), 0.0));
}

Launch SizeLaw::launch(const At<const Launch&>& launchAt) const
{
    constexpr double mostBlocks = 1e15;
    Launch launch = launchAt(0);
    if (launch.grid) {
        const auto blocks = [&](std::size_t point) {
            const std::optional<Dim3>& grid = launchAt(point).grid;
            return grid ? std::optional(grid->volume()) : std::nullopt;
        };
        const double grown = launch.grid->volume() * factor(blocks, m_points.front().offset);
        launch.grid = Dim3{std::llround(std::clamp(grown, 1.0, mostBlocks))};
    }
    return launch;
}

Work SizeLaw::work(const At<const Work&>& workAt) const
{
    Work work = workAt(0);
    for (const auto count : workCounts) {
        if (work.*count) {
            *(work.*count) *= factor([&](std::size_t point) { return workAt(point).*count; }, m_points.front().offset);
        }
    }
    return work;
}

} // namespace kc
