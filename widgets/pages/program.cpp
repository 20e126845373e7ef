#include "core/jobs/predict/program.h"

#include "core/present/predict/program.h"
#include "widgets/base/strings.h"
#include "widgets/charts/chart_card.h"
#include "widgets/pages/pages.h"
#include "widgets/tables/table_card.h"
#include "widgets/views/memo.h"

#include <QBoxLayout>
#include <QComboBox>

namespace kc::ui {
namespace {

/// A long trace takes seconds to project, and moving the focus should not repeat that.
class Projections {
public:
    ProgramView view(const Scene& scene, const std::string& after, const std::optional<std::string>& before, Job& job)
    {
        const Selection& selection = scene.selection;
        const auto project = [&](Cache& cache, const std::string& program) {
            return cache.get({program, selection.gpus, selection.model}, [&] {
                return projectProgram(job.workspace(), {program, selection.gpus, selection.model}, job.progress());
            });
        };
        const std::shared_ptr<const Projection> shown = project(m_after, after);
        return before
                   ? comparisonView(compareProjections(*project(m_before, *before), *shown, selection.gpu), selection)
                   : programView(*shown, selection);
    }

private:
    using Cache = Memo<std::tuple<std::string, std::vector<std::string>, ModelKind>, Projection>;
    Cache m_before;
    Cache m_after;
};

class ProgramPage : public Page {
public:
    explicit ProgramPage(Session& session)
        : Page(session, "Program"), m_program(comboBox("program", {}, [this](int) { invalidate(); })),
          m_before(comboBox("before", {}, [this](int) { invalidate(); })), m_totals(new ChartCard(session, "totals")),
          m_totalsTable(new TableCard(session, "totalsTable")),
          m_kernels(new TableCard(session, "programKernels", TableCard::Filter::Offered))
    {
        addCaptioned(controls(), "Program", m_program);
        addCaptioned(controls(), "Compare with an earlier profile", m_before);
        controls().addStretch();
        body().addWidget(rowOf({{m_totals, 1}, {m_totalsTable, 1}}), 1);
        body().addWidget(m_kernels, 1);
    }

protected:
    void followWorkspace() override
    {
        m_projections = std::make_shared<Projections>();
        const std::vector<std::string>& programs = session().overview().programs;
        if (programs != m_listed || m_before->count() == 0) {
            m_listed = programs;
            QStringList names;
            for (const std::string& program : programs) {
                names << qt(programLabel(program));
            }
            m_program->clear();
            m_program->addItems(names);
            m_before->clear();
            m_before->addItems(QStringList("None") + names);
        }
        m_program->setEnabled(!programs.empty());
        m_before->setEnabled(programs.size() > 1);
        invalidate();
    }

    void refresh() override
    {
        const auto chosen = [this](int index) {
            return index < 0 ? std::nullopt : std::optional(m_listed.at(static_cast<std::size_t>(index)));
        };
        const auto read = [after = chosen(m_program->currentIndex()), before = chosen(m_before->currentIndex() - 1),
                           projections = m_projections](const Scene& scene, Job& job) {
            return after && !scene.selection.gpus.empty() ? projections->view(scene, *after, before, job)
                                                          : noProgramView(scene.selection);
        };
        load(read, [this](ProgramView view) {
            setAnswer(view.answer);
            m_totals->setFigure(std::move(view.totals));
            m_totalsTable->setTable(std::move(view.totalsTable));
            m_kernels->setTable(std::move(view.kernels));
        });
    }

private:
    QComboBox* m_program;
    QComboBox* m_before;
    ChartCard* m_totals;
    TableCard* m_totalsTable;
    TableCard* m_kernels;
    std::vector<std::string> m_listed;
    std::shared_ptr<Projections> m_projections;
};

} // namespace

Page* newProgramPage(Session& session)
{
    return new ProgramPage(session);
}

} // namespace kc::ui
