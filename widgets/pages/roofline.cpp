#include "widgets/charts/chart_card.h"
#include "widgets/pages/pages.h"
#include "widgets/tables/table_card.h"
#include "widgets/views/readings.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QTabWidget>

namespace kc::ui {
namespace {

class RooflinePage : public Page {
public:
    explicit RooflinePage(Session& session)
        : Page(session, "Roofline"),
          m_caches(checkBox("L2 and L1 roofs", "cacheRoofs", true, [this] { invalidate(); })),
          m_ceilings(checkBox("FP64, FP16 and tensor ceilings", "otherCeilings", true, [this] { invalidate(); })),
          m_roofline(new ChartCard(session, "roofline")), m_bandwidth(new ChartCard(session, "bandwidth")),
          m_table(new TableCard(session, "points", TableCard::Filter::Offered))
    {
        m_roofline->header().insertWidget(1, m_caches);
        m_roofline->header().insertWidget(2, m_ceilings);
        m_roofline->header().insertWidget(3, plainLabel("Scroll to zoom, drag to pan, double-click to reset", "muted"));
        m_roofline->header().setSpacing(gap * 3 / 2);
        auto* tabs = new QTabWidget;
        tabs->addTab(m_roofline, "FLOPs");
        tabs->addTab(m_bandwidth, "Bandwidth");
        tabs->addTab(m_table, "Table");
        body().addWidget(tabs, 1);
    }

protected:
    void refresh() override
    {
        const RooflineOptions options{m_caches->isChecked(), m_ceilings->isChecked()};
        load([options](const Scene& scene, Job& job) { return readRoofline(scene, options, job); },
             [this](RooflineView view) {
                 setAnswer(view.answer);
                 m_roofline->setFigure(std::move(view.roofline));
                 m_bandwidth->setFigure(std::move(view.bandwidth));
                 m_table->setTable(std::move(view.table));
             });
    }

private:
    QCheckBox* m_caches;
    QCheckBox* m_ceilings;
    ChartCard* m_roofline;
    ChartCard* m_bandwidth;
    TableCard* m_table;
};

} // namespace

Page* newRooflinePage(Session& session)
{
    return new RooflinePage(session);
}

} // namespace kc::ui
