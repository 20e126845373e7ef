#include "widgets/base/strings.h"
#include "widgets/charts/plot.h"

namespace kc::ui {
namespace {

constexpr int lineHeight = 18;
constexpr int swatchWidth = 16;
constexpr int rampWidth = 64;
constexpr int keySpacing = 12;
constexpr int textInset = 4;
constexpr int mostLines = 3;

/// The keys and the ramp, flowing under the axes like words. QCPLegend is a grid, which wastes a narrow chart's width.
class FlowLegend : public QCPLayoutElement {
public:
    explicit FlowLegend(Plot& plot) : QCPLayoutElement(&plot), m_plot(plot) { setLayer("legend"); }

    QSize minimumOuterSizeHint() const override
    {
        const std::vector<QRect> places = flow();
        return {0, places.empty() ? 0 : places.back().bottom() + textInset};
    }
    QSize maximumOuterSizeHint() const override { return {QWIDGETSIZE_MAX, minimumOuterSizeHint().height()}; }

protected:
    void draw(QCPPainter* painter) override
    {
        const Figure& figure = m_plot.figure();
        const std::vector<QRect> places = flow();
        painter->setFont(m_plot.font());
        painter->setAntialiasing(true);
        for (std::size_t i = 0; i < places.size(); ++i) {
            const QRect place = places[i].translated(outerRect().topLeft());
            painter->setPen(m_plot.theme().muted);
            if (i < figure.legend.size()) {
                drawKey(*painter, place, figure.legend[i]);
            } else {
                drawRamp(*painter, place, *figure.ramp);
            }
        }
    }

private:
    static QString rampStart(const Ramp& ramp) { return qt(ramp.label + " " + tickLabel(ramp.from, ramp.unit)); }
    static QString rampEnd(const Ramp& ramp) { return qt(tickLabel(ramp.to, ramp.unit)); }
    int widthOf(const QString& text) const { return QFontMetrics(m_plot.font()).horizontalAdvance(text) + textInset; }

    /// Where each key goes, and then the ramp. What does not fit in `mostLines` is left out.
    std::vector<QRect> flow() const
    {
        const Figure& figure = m_plot.figure();
        std::vector<QRect> places;
        QPoint next(textInset, 0);
        const auto add = [&](int width) {
            if (next.x() > textInset && next.x() + width > m_plot.viewport().width()) {
                next = {textInset, next.y() + lineHeight};
            }
            if (next.y() < mostLines * lineHeight) {
                places.emplace_back(next, QSize(width, lineHeight));
            }
            next.rx() += width + keySpacing;
        };
        for (const LegendKey& key : figure.legend) {
            add(swatchWidth + widthOf(qt(key.name)));
        }
        if (figure.ramp) {
            add(widthOf(rampStart(*figure.ramp)) + rampWidth + widthOf(rampEnd(*figure.ramp)));
        }
        return places;
    }

    void drawKey(QCPPainter& painter, const QRect& place, const LegendKey& key) const
    {
        painter.drawText(place, Qt::AlignRight | Qt::AlignVCenter, qt(key.name));
        const QColor colour = m_plot.theme().colour(key.ink);
        const QPointF centre(place.left() + swatchWidth / 2.0, place.top() + lineHeight / 2.0);
        const QPointF half(swatchWidth / 2.0 - 1, 0);
        if (const QCPScatterStyle scatter = scatterOf(key.shape, colour, m_plot.theme()); !scatter.isNone()) {
            scatter.applyTo(&painter, {});
            scatter.drawShape(&painter, centre);
        } else if (key.shape == Shape::Bars || key.shape == Shape::Cells || key.shape == Shape::HatchedCells) {
            paintCell(painter, {centre - QPointF(5, 5), centre + QPointF(6, 6)}, key.shape, colour);
        } else {
            painter.setPen(penOf(key.shape, colour));
            painter.drawLine(centre - half, centre + half);
        }
    }

    void drawRamp(QCPPainter& painter, const QRect& place, const Ramp& ramp) const
    {
        painter.drawText(place, Qt::AlignLeft | Qt::AlignVCenter, rampStart(ramp));
        painter.drawText(place, Qt::AlignRight | Qt::AlignVCenter, rampEnd(ramp));
        const QRectF bar(place.left() + widthOf(rampStart(ramp)), place.top() + textInset, rampWidth,
                         lineHeight - 2 * textInset);
        QLinearGradient gradient(bar.topLeft(), bar.topRight());
        for (const double share : {0.0, 0.5, 1.0}) {
            gradient.setColorAt(share, m_plot.theme().shade(share));
        }
        painter.fillRect(bar, gradient);
    }

    const Plot& m_plot;
};

} // namespace

QCPLayoutElement* newLegend(Plot& plot)
{
    return new FlowLegend(plot);
}

} // namespace kc::ui
