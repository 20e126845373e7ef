#include "core/jobs/predict/errors.h"
#include "core/present/models/models.h"
#include "core/present/models/scores.h"
#include "widgets/charts/chart_card.h"
#include "widgets/pages/models/training_card.h"
#include "widgets/pages/pages.h"
#include "widgets/pages/run_box.h"
#include "widgets/tables/table_card.h"

#include <QBoxLayout>

namespace kc::ui {
namespace {

class ModelsPage : public Page {
public:
    explicit ModelsPage(Session& session)
        : Page(session, "Models"), m_models(new TableCard(session, "models")),
          m_importance(new ChartCard(session, "importance")), m_scores(new TableCard(session, "runs")),
          m_run(new RunBox(session, "comparedRun", {}, [this] { invalidate(); })),
          m_other(new RunBox(session, "otherRun", "No other run", [this] { invalidate(); }))
    {
        constexpr int fourRows = 184;
        m_models->setFixedHeight(fourRows);
        m_models->onChosen([this](std::size_t row) {
            m_chosen = this->session().overview().models.at(row).name;
            invalidate();
        });
        auto* runs = new QHBoxLayout;
        addCaptioned(*runs, "Compare", m_run);
        addCaptioned(*runs, "with", m_other);
        runs->addStretch();
        m_scores->content().insertLayout(1, runs);
        body().addWidget(newTrainingCard(session));
        body().addWidget(rowOf({{columnOf({{m_models, 0}, {m_scores}}), 3}, {m_importance, 2}}), 1);
    }

protected:
    void followSelection() override {}

    void refresh() override
    {
        const Overview& overview = session().overview();
        const ModelInfo* chosen = overview.findModel(m_chosen);
        Table models = modelsTable({overview.models, overview.revision});
        if (chosen) {
            models.focusRow = static_cast<std::size_t>(chosen - overview.models.data());
        }
        setAnswer(modelsAnswer(overview));
        m_models->setTable(std::move(models));
        m_importance->setFigure(importanceFigure(chosen));
        load(
            [run = m_run->current(), other = m_other->current()](const Scene&, Job& job) {
                const auto scored = [&](const EvaluationRun& one) {
                    return ScoredRun{one, scoreOutcomes(readOutcomes(job.workspace(), one, job.progress()))};
                };
                return run ? runComparison(scored(*run), other ? std::optional(scored(*other)) : std::nullopt)
                           : Table{"Evaluations", "None yet. Press Evaluate."};
            },
            [this](Table table) { m_scores->setTable(std::move(table)); });
    }

private:
    TableCard* m_models;
    ChartCard* m_importance;
    TableCard* m_scores;
    RunBox* m_run;
    RunBox* m_other;
    std::string m_chosen{nameOf(defaultModel)};
};

} // namespace

Page* newModelsPage(Session& session)
{
    return new ModelsPage(session);
}

} // namespace kc::ui
