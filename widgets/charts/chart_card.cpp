#include "widgets/charts/chart_card.h"

#include "core/base/error.h"
#include "widgets/base/strings.h"
#include "widgets/charts/chart_export.h"
#include "widgets/charts/plot.h"

namespace kc::ui {

ChartCard::ChartCard(Session& session, const QString& name, int leastHeight)
    : m_session(session), m_plot(new Plot), m_scroll(new QScrollArea), m_empty(paragraph({}, "muted"))
{
    setObjectName(name);
    setMinimumHeight(leastHeight);
    m_plot->setFocusPolicy(Qt::StrongFocus);
    m_plot->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_plot->installEventFilter(this);
    m_scroll->setWidget(m_plot);
    m_scroll->setWidgetResizable(true);
    m_scroll->setFocusPolicy(Qt::NoFocus);
    m_scroll->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroll->hide();
    m_empty->setAlignment(Qt::AlignCenter);
    m_empty->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    content().addWidget(m_scroll, 1);
    content().addWidget(m_empty, 1);
    addCommands();
}

void ChartCard::addCommands()
{
    constexpr double zoomStep = 0.7;
    QMenu* menu = addMenu();
    menu->addAction("&Copy picture", QKeySequence::Copy, this,
                    [this] { QGuiApplication::clipboard()->setImage(imageOf(figure(), savedSize())); });
    menu->addAction("&Save as PNG, SVG, PDF or CSV…", this, [this] {
        askSavePath(this, qt(figure().title), {"PNG (*.png)", "SVG (*.svg)", "PDF (*.pdf)", "Data as CSV (*.csv)"},
                    [this](const QString& path) { save(path); });
    });
    m_zoomActions = {menu->addAction("Zoom &in", Qt::Key_Plus, this, [this] { zoom(zoomStep); }),
                     menu->addAction("Zoom &out", Qt::Key_Minus, this, [this] { zoom(1 / zoomStep); }),
                     menu->addAction("&Reset zoom", Qt::Key_Home, this, &ChartCard::resetZoom)};
    for (QAction* action : menu->actions()) {
        action->setShortcutContext(Qt::WidgetShortcut);
        m_plot->addAction(action);
    }
}

void ChartCard::setFigure(Figure figure)
{
    const Figure& old = m_plot->figure();
    const QCPRange x = m_plot->xAxis->range();
    const QCPRange y = m_plot->yAxis->range();
    const bool zoomed = old.zoomable && figure.zoomable && !old.empty() &&
                        (x != fittedRange(old, Qt::Horizontal) || y != fittedRange(old, Qt::Vertical));

    setTitle(qt(labelled(figure.title, figure.simulated)));
    m_plot->setAccessibleName(accessibleName());
    m_empty->setText(qt(figure.whenEmpty));
    m_empty->setVisible(figure.empty());
    m_scroll->setVisible(!figure.empty());
    for (QAction* action : m_zoomActions) {
        action->setVisible(figure.zoomable);
    }
    m_plot->setMinimumHeight(heightFor(figure, 0));
    m_plot->setFigure(std::move(figure), currentTheme());
    if (zoomed) {
        m_plot->xAxis->setRange(x);
        m_plot->yAxis->setRange(y);
    }
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

const Figure& ChartCard::figure() const
{
    return m_plot->figure();
}

QWidget* ChartCard::canvas() const
{
    return m_plot;
}

QPoint ChartCard::positionOf(const Mark& mark) const
{
    return m_plot->pixelOf(mark).toPoint();
}

void ChartCard::changeEvent(QEvent* event)
{
    Card::changeEvent(event);
    if (event->type() == QEvent::StyleChange && &m_plot->theme() != &currentTheme()) {
        setFigure(figure());
    }
}

bool ChartCard::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Wheel && !figure().zoomable) {
        event->ignore(); // so that the page scrolls
        return true;
    }
    if (const auto* mouse = dynamic_cast<QMouseEvent*>(event)) {
        followMouse(*mouse);
    }
    return Card::eventFilter(watched, event);
}

void ChartCard::followMouse(const QMouseEvent& event)
{
    const Mark* mark = m_plot->markAt(event.position());
    const bool dragged = (event.pos() - m_pressedAt).manhattanLength() >= QApplication::startDragDistance();
    if (event.type() == QEvent::MouseButtonPress) {
        m_pressedAt = event.pos();
    } else if (event.type() == QEvent::MouseButtonDblClick) {
        resetZoom();
    } else if (event.type() == QEvent::MouseMove && event.buttons() == Qt::NoButton) {
        QToolTip::showText(event.globalPosition().toPoint(), mark ? plainTip(qt(mark->tip)) : QString(), m_plot);
        m_plot->setCursor(mark && (mark->target.kernel || !mark->target.gpu.empty()) ? Qt::PointingHandCursor
                                                                                     : Qt::ArrowCursor);
    } else if (event.type() == QEvent::MouseButtonRelease && event.button() == Qt::LeftButton && mark && !dragged) {
        m_session.pick(mark->target);
    }
}

void ChartCard::zoom(double factor)
{
    m_plot->xAxis->scaleRange(factor);
    m_plot->yAxis->scaleRange(factor);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void ChartCard::resetZoom()
{
    m_plot->resetRanges();
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

QSize ChartCard::savedSize() const
{
    constexpr QSize slide(800, 480);
    return {slide.width(), heightFor(figure(), slide.height())};
}

void ChartCard::save(const QString& path)
{
    try {
        saveFigure(figure(), savedSize(), path);
        emit m_session.reported("Saved " + path + ".");
    } catch (const Error& error) {
        emit m_session.failed(error.what());
    }
}

} // namespace kc::ui
