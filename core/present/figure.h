#pragma once

#include "core/present/table.h"

namespace kc {

struct Axis {
    std::string label{};
    Unit unit = Unit::Number;
    bool logarithmic = false;
    /// With categories, a coordinate is an index among them. On the vertical axis the first is at the top.
    std::vector<std::string> categories{};
    bool numbered = false; ///< its categories are ascending numbers, so some labels may be left out
    /// Without these the axis fits the marks.
    std::optional<double> from{};
    std::optional<double> to{};
};

struct Mark {
    double x = 0;
    double y = 0;
    std::string label{}; ///< drawn beside it, where there is room
    std::string tip{};
    Target target{};
    std::optional<std::pair<double, double>> interval{}; ///< of a bar, along x
    std::optional<double> level{};                       ///< of a cell, on the figure's ramp
};

enum class Shape {
    Line,
    DashedLine,
    DottedLine,
    Steps,
    Specks,
    Dots,
    Rings,
    Diamonds,
    Bars, ///< horizontal, one to a category
    Columns,
    Cells,
    HatchedCells,
};

struct Series {
    std::string name{};
    Shape shape = Shape::Line;
    Ink ink{};
    std::vector<Mark> marks{};
    bool faint = false; ///< a line that is there for comparison
};

struct LegendKey {
    std::string name;
    Shape shape = Shape::Line;
    Ink ink{};
};

/// The scale on which cells are shaded. Levels beyond it take the colour of its end.
struct Ramp {
    std::string label;
    Unit unit = Unit::Percent;
    double from = 0;
    double to = 100;
};

/// What a chart shows. The window, the saved pictures, the CSV and the report are all drawn from this.
struct Figure {
    std::string title{};
    std::string whenEmpty{}; ///< how to fill it
    bool simulated = false;
    bool zoomable = false;
    Axis x{};
    Axis y{};
    std::vector<Series> series{};
    std::vector<LegendKey> legend{};
    std::optional<Ramp> ramp{};

    bool empty() const;
    /// The series of that name and shape, which is added if it is new.
    Series& seriesFor(const std::string& name, Shape shape, Ink ink);
};

/// One row for each mark.
Table dataOf(const Figure& figure);

} // namespace kc
