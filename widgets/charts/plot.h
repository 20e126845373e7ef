#pragma once

// For this folder alone: qcustomplot.h is slow to compile.

#include "core/present/figure.h"
#include "widgets/base/theme.h"

#include <qcustomplot.h>

namespace kc::ui {

/// Draws any Figure.
class Plot : public QCustomPlot {
public:
    /// A plot that will stand alone, as a file, carries its own title.
    enum class Title { None, Drawn };

    explicit Plot(Title title = Title::None);

    void setFigure(Figure figure, const Theme& theme);
    const Figure& figure() const { return m_figure; }
    const Theme& theme() const { return *m_theme; }

    /// Undoes zooming and panning.
    void resetRanges();
    /// Chooses the tick labels that fit the viewport.
    void fitLabels();

    QPointF pixelOf(const Mark& mark) const;
    QRectF cellOf(const Mark& mark) const;
    /// The mark with a tip that is under the pointer, or null.
    const Mark* markAt(QPointF pointer) const;

private:
    void addSeries(const Series& series);
    void addBars(const Series& series);

    Figure m_figure;
    const Theme* m_theme = &currentTheme();
    QCPTextElement* m_title = nullptr;
};

QPen penOf(Shape shape, const QColor& colour);
/// None for a shape that is not a point.
QCPScatterStyle scatterOf(Shape shape, const QColor& colour, const Theme& theme);
void paintCell(QPainter& painter, const QRectF& cell, Shape shape, const QColor& colour);

// Each of these belongs to the plot, and draws from its figure.
void addCellLayer(Plot& plot);
void addLabelLayer(Plot& plot);
QCPLayoutElement* newLegend(Plot& plot);

void styleAxis(QCPAxis& drawn, const Axis& axis, const Theme& theme);
QCPRange fittedRange(const Figure& figure, Qt::Orientation orientation);
void fitTicks(QCPAxis& drawn, const Axis& axis);

} // namespace kc::ui
