#include "core/present/data/audit.h"
#include "core/present/data/catalogue.h"
#include "core/present/data/imports.h"
#include "core/present/data/workspace.h"
#include "widgets/dialogs/data_edits.h"
#include "widgets/dialogs/gpu_editor.h"
#include "widgets/pages/pages.h"
#include "widgets/tables/table_card.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>
#include <QTabWidget>

namespace kc::ui {
namespace {

struct AuditedRows {
    Summary answer;
    Table measurements;
    Table findings;
};

class DataPage : public Page {
public:
    explicit DataPage(Session& session)
        : Page(session, "Data"), m_tabs(new QTabWidget),
          m_onlyTicked(checkBox("Only the ticked GPUs and kernels", "onlyTickedData", false, [this] { invalidate(); })),
          m_measurements(addTab("Measurements")), m_findings(addTab("Audit")), m_imports(addTab("Imports")),
          m_kernels(addTab("Kernels")), m_gpus(addTab("GPUs"))
    {
        addVerdicts(m_measurements);
        addVerdicts(m_findings);
        m_measurements.commands->addWidget(m_onlyTicked);
        addCommand(m_imports, "Remove…", 1, "Select one import first.", [this, &session](const Rows& rows) {
            askToRemoveImport(session, this, session.overview().imports.at(rows[0]));
        });
        addCommand(m_kernels, "Declare the same…", 2, "Select two kernels first: click one, and Ctrl-click the other.",
                   [this, &session](const Rows& rows) {
                       const std::vector<KernelSummary>& kernels = session.overview().kernels;
                       askToMergeKernels(session, this, kernels.at(rows[0]), kernels.at(rows[1]));
                   });
        addCommand(m_gpus, "Edit or copy…", 1, "Select one GPU first.", [this, &session](const Rows& rows) {
            editGpu(session, this, session.overview().catalogue.gpus()[rows[0]]);
        });
        addCommand(m_gpus, "Forget my figures…", 1, "Select one GPU first.", [this, &session](const Rows& rows) {
            askToRemoveGpu(session, this, session.overview().catalogue.gpus()[rows[0]].name);
        });
        body().addWidget(m_tabs, 1);
    }

protected:
    void followSelection() override
    {
        const MeasurementFilter ticked = session().selection().tickedRows();
        if (m_onlyTicked->isChecked() && (ticked.gpus != m_filter.gpus || ticked.kernels != m_filter.kernels)) {
            invalidate();
        }
    }

    void refresh() override
    {
        const Overview& overview = session().overview();
        m_imports.card->setTable(importsTable(overview.imports));
        m_kernels.card->setTable(kernelsTable(overview.kernels));
        m_gpus.card->setTable(gpusTable(overview.catalogue.gpus()));
        m_filter = m_onlyTicked->isChecked() ? session().selection().tickedRows() : MeasurementFilter();
        const auto read = [filter = m_filter](const Scene& scene, Job& job) {
            const std::vector<AuditEntry> findings = readAudit(job.workspace(), job.progress()).findings;
            return AuditedRows{dataAnswer(scene.overview(), findings),
                               measurementsTable(readMeasurements(job.workspace(), filter, job.progress()), findings),
                               findingsTable(findings)};
        };
        load(read, [this](AuditedRows rows) {
            setAnswer(rows.answer);
            rows.findings.simulated = rows.answer.simulated;
            m_measurements.card->setTable(std::move(rows.measurements));
            m_findings.card->setTable(std::move(rows.findings));
        });
    }

private:
    using Rows = std::vector<std::size_t>;

    struct Tab {
        TableCard* card;
        QBoxLayout* commands;
    };

    Tab addTab(const QString& title)
    {
        const Tab tab{new TableCard(session(), title, TableCard::Filter::Offered), new QHBoxLayout};
        tab.commands->addStretch();
        tab.card->content().addLayout(tab.commands);
        m_tabs->addTab(tab.card, title);
        return tab;
    }

    void addButton(const Tab& tab, const QString& text, std::function<void()> clicked)
    {
        QPushButton* command = button(text, text, std::move(clicked));
        session().disableWhileBusy(command);
        tab.commands->insertWidget(tab.commands->count() - 1, command);
    }

    /// A command on exactly `count` selected rows.
    void addCommand(const Tab& tab, const QString& text, std::size_t count, const QString& hint,
                    std::function<void(const Rows&)> act)
    {
        addButton(tab, text, [this, card = tab.card, count, hint, act = std::move(act)] {
            const Rows rows = card->selectedRows();
            if (rows.size() == count) {
                act(rows);
            } else {
                emit session().warned(hint);
            }
        });
    }

    void addVerdicts(const Tab& tab)
    {
        for (const auto& [text, verdict] :
             {std::pair("Exclude", Verdict::Exclude), std::pair("Include", Verdict::Include),
              std::pair("Leave to the audit", Verdict::Reset)}) {
            addButton(tab, text, [this, card = tab.card, chosen = verdict] {
                std::vector<MeasurementId> ids;
                for (const std::size_t row : card->selectedRows()) {
                    if (const std::optional<MeasurementId> id = card->table().measurement(row)) {
                        ids.push_back(*id);
                    }
                }
                overruleRows(session(), std::move(ids), chosen);
            });
        }
    }

    QTabWidget* m_tabs;
    QCheckBox* m_onlyTicked;
    Tab m_measurements;
    Tab m_findings;
    Tab m_imports;
    Tab m_kernels;
    Tab m_gpus;
    MeasurementFilter m_filter;
};

} // namespace

Page* newDataPage(Session& session)
{
    return new DataPage(session);
}

} // namespace kc::ui
