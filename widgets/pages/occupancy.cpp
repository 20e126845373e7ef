#include "widgets/charts/chart_card.h"
#include "widgets/pages/pages.h"
#include "widgets/views/readings.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QSpinBox>
#include <QTabWidget>

namespace kc::ui {
namespace {

OccupancyView readOccupancy(const Scene& scene, const std::optional<BlockDemand>& tried, bool byLimiter, Job& job)
{
    const Selection& selection = scene.selection;
    const Gpu* const gpu = scene.gpu();
    if (!gpu) {
        return noOccupancyView();
    }
    const Prediction prediction =
        predictAt(*scene.predictor(job), selection.subject(selection.kernel), *gpu, selection.clocks);
    return occupancyView(surveyOccupancy(*gpu, prediction.subject.launch, tried), selection, byLimiter);
}

class OccupancyPage : public Page {
public:
    explicit OccupancyPage(Session& session)
        : Page(session, "Occupancy"),
          m_maps{new ChartCard(session, "registerMap"), new ChartCard(session, "sharedMap")},
          m_curves{new ChartCard(session, "sizeCurve"), new ChartCard(session, "registerCurve"),
                   new ChartCard(session, "sharedCurve")},
          m_grid(new ChartCard(session, "occupancyGrid")),
          m_colouring(comboBox("colouring", {"Occupancy", "Limiter"}, [this](int) { invalidate(); })),
          m_restore(button("Use the kernel's own", "restoreLaunch", [this] { tryBlock({}); }))
    {
        // Each goes past what any GPU allows, so that "cannot launch" can be tried too.
        addSetting("Threads", &BlockDemand::threads, 1, 2 * maxThreadsPerBlock, warpSize);
        addSetting("Registers", &BlockDemand::registers, 0, 512, 8);
        addSetting("Shared bytes", &BlockDemand::smemBytes, 0, static_cast<int>(mebibyte), static_cast<int>(kibibyte));
        controls().addWidget(m_restore);
        controls().addStretch();
        addCaptioned(controls(), "Colour by", m_colouring);

        auto* tabs = new QTabWidget;
        tabs->addTab(columnOf({{rowOf({{m_maps[0]}, {m_maps[1]}}), 5},
                               {rowOf({{m_curves[0]}, {m_curves[1]}, {m_curves[2]}}), 3}}),
                     "This kernel");
        tabs->addTab(m_grid, "Kernels × GPUs");
        body().addWidget(tabs, 1);
    }

protected:
    void refresh() override
    {
        if (m_triedFor != session().selection().kernel) {
            m_tried.reset();
        }
        m_restore->setVisible(m_tried.has_value());
        load(
            [byLimiter = m_colouring->currentIndex() == 1, tried = m_tried](const Scene& scene, Job& job) {
                return std::pair(readOccupancy(scene, tried, byLimiter, job), readOccupancyGrid(scene, byLimiter, job));
            },
            [this](std::pair<OccupancyView, Figure> views) {
                showView(std::move(views.first));
                m_grid->setFigure(std::move(views.second));
            });
    }

private:
    void addSetting(const QString& caption, int BlockDemand::* setting, int least, int most, int step)
    {
        auto* box = new QSpinBox;
        box->setObjectName(caption);
        box->setRange(least, most);
        box->setSingleStep(step);
        addCaptioned(controls(), caption, box);
        m_settings.emplace_back(setting, box);
        connect(box, &QSpinBox::valueChanged, this, [this] {
            BlockDemand block;
            for (const auto& [figure, source] : m_settings) {
                block.*figure = source->value();
            }
            tryBlock(block);
        });
    }

    void tryBlock(const std::optional<BlockDemand>& block)
    {
        m_tried = block;
        m_triedFor = session().selection().kernel;
        invalidate();
    }

    void showView(OccupancyView view)
    {
        setAnswer(view.answer);
        for (const auto& [figure, box] : m_settings) {
            const QSignalBlocker blocker(box);
            if (!m_tried) {
                box->setValue(view.block.*figure);
            }
        }
        for (std::size_t i = 0; i < m_maps.size(); ++i) {
            m_maps.at(i)->setFigure(std::move(view.maps.at(i)));
        }
        for (std::size_t i = 0; i < m_curves.size(); ++i) {
            m_curves.at(i)->setFigure(std::move(view.curves.at(i)));
        }
    }

    std::array<ChartCard*, 2> m_maps;
    std::array<ChartCard*, 3> m_curves;
    ChartCard* m_grid;
    QComboBox* m_colouring;
    QPushButton* m_restore;
    std::vector<std::pair<int BlockDemand::*, QSpinBox*>> m_settings;
    std::optional<BlockDemand> m_tried;
    KernelId m_triedFor;
};

} // namespace

Page* newOccupancyPage(Session& session)
{
    return new OccupancyPage(session);
}

} // namespace kc::ui
