#pragma once

#include "core/present/figure.h"
#include "widgets/base/parts.h"
#include "widgets/base/session.h"

class QScrollArea;

namespace kc::ui {

class Plot;

/// Shows any Figure: it has tips, zooms, saves itself, and a click on a mark selects what the mark names.
class ChartCard : public Card {
public:
    ChartCard(Session& session, const QString& name, int leastHeight = 170);

    void setFigure(Figure figure);
    const Figure& figure() const;
    /// The widget that takes the mouse, and where it draws a mark.
    QWidget* canvas() const;
    QPoint positionOf(const Mark& mark) const;

protected:
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addCommands();
    void followMouse(const QMouseEvent& event);
    void zoom(double factor);
    void resetZoom();
    void save(const QString& path);
    QSize savedSize() const;

    Session& m_session;
    Plot* m_plot;
    QScrollArea* m_scroll;
    QLabel* m_empty;
    QList<QAction*> m_zoomActions;
    QPoint m_pressedAt;
};

} // namespace kc::ui
