#include "widgets/base/strings.h"
#include "widgets/charts/plot.h"

namespace kc::ui {
namespace {

/// Powers of ten, with 2 and 5 between them where there is room.
class DecadeTicker : public QCPAxisTickerLog {
protected:
    QVector<double> createTickVector(double step, const QCPRange& range) override
    {
        const double decades = std::log10(range.upper / range.lower);
        if (decades < 1 || 3 * decades > tickCount() + 1) {
            return QCPAxisTickerLog::createTickVector(step, range);
        }
        QVector<double> ticks;
        for (auto power = static_cast<int>(std::floor(std::log10(range.lower))); power <= std::log10(range.upper);
             ++power) {
            ticks << std::pow(10, power) << 2 * std::pow(10, power) << 5 * std::pow(10, power);
        }
        return ticks;
    }
};

template <typename Base>
class UnitTicker : public Base {
public:
    explicit UnitTicker(Unit unit) : m_unit(unit) {}

protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return qt(tickLabel(tick, m_unit));
    }

private:
    Unit m_unit;
};

QSharedPointer<QCPAxisTicker> tickerOf(const Axis& axis)
{
    if (!axis.categories.empty()) {
        return QSharedPointer<QCPAxisTickerText>::create();
    }
    if (axis.logarithmic) {
        return QSharedPointer<UnitTicker<DecadeTicker>>::create(axis.unit);
    }
    return QSharedPointer<UnitTicker<QCPAxisTicker>>::create(axis.unit);
}

std::optional<QCPRange> extentOf(const Figure& figure, bool horizontal, bool logarithmic)
{
    std::optional<QCPRange> extent;
    for (const Series& series : figure.series) {
        for (const Mark& mark : series.marks) {
            const double value = horizontal ? mark.x : mark.y;
            const QCPRange own(value, horizontal && mark.interval ? mark.interval->second : value);
            if (value > 0 || !logarithmic) {
                extent = extent.value_or(own).expanded(own);
            }
        }
    }
    return extent;
}

} // namespace

void styleAxis(QCPAxis& drawn, const Axis& axis, const Theme& theme)
{
    const bool categorical = !axis.categories.empty();
    const bool vertical = drawn.orientation() == Qt::Vertical;
    drawn.setScaleType(axis.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    drawn.setRangeReversed(categorical && vertical);
    drawn.setTicker(tickerOf(axis));
    drawn.setLabel(qt(axis.label));
    drawn.setLabelFont(drawn.parentPlot()->font());
    drawn.setTickLabelFont(drawn.parentPlot()->font());
    drawn.setLabelColor(theme.muted);
    drawn.setTickLabelColor(categorical && axis.label.empty() ? theme.text : theme.muted);
    drawn.setTickLabelRotation(0);
    drawn.setLabelPadding(vertical ? 6 : 3);
    drawn.setPadding(2);
    drawn.setBasePen(QPen(theme.border));
    drawn.setTickPen(Qt::NoPen);
    drawn.setSubTicks(false);
    drawn.grid()->setVisible(!categorical);
    drawn.grid()->setPen(QPen(theme.grid));
    drawn.grid()->setZeroLinePen(QPen(categorical ? theme.grid : theme.border));
}

QCPRange fittedRange(const Figure& figure, Qt::Orientation orientation)
{
    constexpr double logMargin = 1.6;
    constexpr double margin = 0.05;
    constexpr double roomForLabels = 0.28;
    constexpr double fewestBars = 4; // or one bar would fill the chart
    const bool horizontal = orientation == Qt::Horizontal;
    const Axis& axis = horizontal ? figure.x : figure.y;
    const bool bars = std::ranges::count(figure.series, Shape::Bars, &Series::shape) > 0;
    if (!axis.categories.empty()) {
        return {-0.5, std::max(static_cast<double>(axis.categories.size()), bars ? fewestBars : 1) - 0.5};
    }
    const QCPRange extent = extentOf(figure, horizontal, axis.logarithmic).value_or(QCPRange(1, 1));
    if (axis.logarithmic) {
        return {axis.from.value_or(extent.lower / logMargin), axis.to.value_or(extent.upper * logMargin)};
    }
    const double span = extent.upper - axis.from.value_or(extent.lower);
    const double length = span > 0 ? span : 1;
    return {axis.from.value_or(extent.lower - margin * length),
            axis.to.value_or(extent.upper + (bars ? roomForLabels : margin) * length)};
}

void fitTicks(QCPAxis& drawn, const Axis& axis)
{
    // The layout is not yet known, so the axis is taken to be most of the viewport.
    constexpr double axisShare = 0.7;
    constexpr int slant = -40;
    const QSize viewport = drawn.parentPlot()->viewport().size();
    const bool vertical = drawn.orientation() == Qt::Vertical;
    const double length = axisShare * (vertical ? viewport.height() : viewport.width());
    const auto ticker = drawn.ticker().dynamicCast<QCPAxisTickerText>();
    if (!ticker) {
        const double spacing = (vertical ? 40 : 90) * (axis.logarithmic ? 0.6 : 1);
        drawn.ticker()->setTickCount(std::clamp(static_cast<int>(length / spacing), 2, 8));
        return;
    }

    const QFontMetrics metrics(drawn.tickLabelFont());
    const double each = length / static_cast<double>(axis.categories.size());
    QStringList labels;
    int widest = 0;
    for (const std::string& category : axis.categories) {
        labels << metrics.elidedText(qt(category), Qt::ElideRight, viewport.width() * 2 / 5);
        widest = std::max(widest, metrics.horizontalAdvance(labels.back()));
    }
    drawn.setTickLabelRotation(!vertical && !axis.numbered && widest > each ? slant : 0);

    // Numbers can be read between, so only round ones are drawn; names cannot.
    const double needed = vertical ? 1.5 * metrics.height() : widest + metrics.height();
    const qsizetype stride = axis.numbered ? qNextPowerOfTwo(static_cast<quint32>(needed / each)) : 1;
    ticker->clear();
    for (qsizetype step = labels.contains("0") ? 0 : stride - 1; step < labels.size(); step += stride) {
        const qsizetype place = vertical ? labels.size() - 1 - step : step;
        ticker->addTick(static_cast<double>(place), labels[place]);
    }
}

} // namespace kc::ui
