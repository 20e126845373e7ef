#include "core/present/models/errors.h"

#include "widgets/base/strings.h"
#include "widgets/charts/chart_card.h"
#include "widgets/pages/pages.h"
#include "widgets/pages/run_box.h"
#include "widgets/tables/table_card.h"
#include "widgets/views/memo.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QTabWidget>

#include <set>

namespace kc::ui {
namespace {

using OutcomeMemo = Memo<std::pair<std::filesystem::path, std::int64_t>, std::vector<Outcome>>;

std::vector<Outcome> tickedOutcomes(const std::vector<Outcome>& outcomes, const Selection& selection)
{
    const std::set<KernelId> kernels(selection.kernels.begin(), selection.kernels.end());
    std::vector<Outcome> ticked;
    std::ranges::copy_if(outcomes, std::back_inserter(ticked), [&](const Outcome& outcome) {
        return selection.ticked(outcome.gpu) && kernels.contains(outcome.kernel);
    });
    return ticked;
}

class ErrorsPage : public Page {
public:
    explicit ErrorsPage(Session& session)
        : Page(session, "Errors"), m_run(new RunBox(session, "run", {}, [this] { invalidate(); })),
          m_onlyTicked(
              checkBox("Only the ticked GPUs and kernels", "onlyTickedErrors", false, [this] { invalidate(); }))
    {
        constexpr int chartHeight = 250;
        addCaptioned(controls(), "Evaluation", m_run);
        controls().addWidget(m_onlyTicked);
        controls().addStretch();

        auto* tabs = new QTabWidget;
        const auto addTable = [&](const QString& title, Table ErrorsView::* table) {
            m_tables.emplace_back(table, new TableCard(session, title, TableCard::Filter::Offered));
            tabs->addTab(m_tables.back().second, title);
        };
        addTable("By model", &ErrorsView::overall);
        addTable("Models by GPU", &ErrorsView::modelsByGpu);
        addTable("By GPU", &ErrorsView::byGpu);
        addTable("By kernel", &ErrorsView::byKernel);
        addTable("By pair", &ErrorsView::byPair);
        addTable("Predictions", &ErrorsView::predictions);
        m_tables.front().second->onChosen([this](std::size_t row) {
            m_focus = m_lines.at(row);
            invalidate();
        });
        const auto chart = [&](const QString& name, Figure ErrorsView::* figure) {
            return m_charts.emplace_back(figure, new ChartCard(session, name, chartHeight)).second;
        };
        body().addWidget(tabs, 1);
        body().addWidget(rowOf({{chart("scatter", &ErrorsView::scatter)},
                                {chart("distribution", &ErrorsView::distribution)},
                                {chart("transfers", &ErrorsView::transfers)}}),
                         1);
    }

protected:
    void followSelection() override
    {
        if (m_onlyTicked->isChecked() || m_colouredGpus != session().selection().gpus) {
            invalidate();
        }
    }

    void refresh() override
    {
        m_colouredGpus = session().selection().gpus;
        const auto read = [run = m_run->current(), focus = m_focus, onlyTicked = m_onlyTicked->isChecked(),
                           memo = m_outcomes](const Scene& scene, Job& job) {
            if (!run) {
                return unevaluatedView();
            }
            const auto all = memo->get({job.workspace().file(), run->id},
                                       [&] { return readOutcomes(job.workspace(), *run, job.progress()); });
            return errorsView(*run,
                              onlyTicked ? breakDownErrors(tickedOutcomes(*all, scene.selection), focus)
                                         : breakDownErrors(*all, focus),
                              scene.selection);
        };
        load(read, [this](ErrorsView view) {
            setAnswer(view.answer);
            m_lines = view.lines;
            for (const auto& [table, card] : m_tables) {
                card->setTable(std::move(view.*table));
            }
            for (const auto& [figure, card] : m_charts) {
                card->setFigure(std::move(view.*figure));
            }
        });
    }

private:
    RunBox* m_run;
    QCheckBox* m_onlyTicked;
    std::vector<std::pair<Table ErrorsView::*, TableCard*>> m_tables;
    std::vector<std::pair<Figure ErrorsView::*, ChartCard*>> m_charts;
    ErrorFocus m_focus;
    std::vector<ErrorFocus> m_lines;
    std::vector<std::string> m_colouredGpus;
    std::shared_ptr<OutcomeMemo> m_outcomes = std::make_shared<OutcomeMemo>();
};

} // namespace

Page* newErrorsPage(Session& session)
{
    return new ErrorsPage(session);
}

} // namespace kc::ui
