#include "core/present/figure.h"

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

struct NamedMark : Mark {
    std::string series;
};

void addCoordinate(TableOf<NamedMark>& table, const Axis& axis, double Mark::* coordinate)
{
    const std::string heading = axis.label.empty() ? "Category" : axis.label;
    if (axis.categories.empty()) {
        table.add(heading, axis.unit, coordinate);
        return;
    }
    table.add(heading, Unit::Text, [names = axis.categories, coordinate](const Mark& mark) {
        const double last = static_cast<double>(names.size()) - 1;
        return names[static_cast<std::size_t>(std::clamp(std::round(mark.*coordinate), 0.0, last))];
    });
}

} // namespace

bool Figure::empty() const
{
    return std::ranges::all_of(series, [](const Series& one) { return one.marks.empty(); });
}

Series& Figure::seriesFor(const std::string& name, Shape shape, Ink ink)
{
    const auto found =
        std::ranges::find_if(series, [&](const Series& one) { return one.shape == shape && one.name == name; });
    return found != series.end() ? *found : series.emplace_back(Series{name, shape, ink});
}

Table dataOf(const Figure& figure)
{
    std::vector<NamedMark> marks;
    bool intervals = false;
    for (const Series& series : figure.series) {
        for (const Mark& mark : series.marks) {
            marks.push_back({mark, series.name});
            intervals |= mark.interval.has_value();
        }
    }
    TableOf<NamedMark> table(figure.title, std::move(marks));
    table.simulated = figure.simulated;
    table.add("Series", Unit::Text, &NamedMark::series);
    table.add("Kernel", Unit::Text, [](const Mark& mark) { return mark.target.kernel.value_or(KernelId()).path(); });
    addCoordinate(table, figure.x, &Mark::x);
    addCoordinate(table, figure.y, &Mark::y);
    if (intervals) {
        table.add("Low", figure.x.unit,
                  [](const Mark& mark) { return mark.interval ? mark.interval->first : Value(); });
        table.add("High", figure.x.unit,
                  [](const Mark& mark) { return mark.interval ? mark.interval->second : Value(); });
    }
    if (figure.ramp) {
        table.add(figure.ramp->label, figure.ramp->unit, &Mark::level);
    }
    return table;
}

} // namespace kc
