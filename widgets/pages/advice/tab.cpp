#include "widgets/pages/advice/tab.h"

#include "core/base/error.h"
#include "widgets/base/files.h"
#include "widgets/charts/chart_card.h"
#include "widgets/tables/table_card.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>

namespace kc::ui {

AdviceTab::AdviceTab(Session& session, const QString& name, int charts, const QStringList& tables,
                     std::function<void()> changed)
    : m_session(session), m_changed(std::move(changed)), m_controls(new QHBoxLayout), m_chartRow(new QHBoxLayout),
      m_tabs(new QTabWidget)
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, gap, 0, 0);
    column->setSpacing(gap);
    m_controls->setSpacing(gap / 2);
    column->addLayout(m_controls);
    column->addLayout(m_chartRow, 3);
    for (int number = 1; number <= charts; ++number) {
        m_chartRow->addWidget(m_charts.emplace_back(new ChartCard(session, name + QString::number(number))), 1);
    }
    for (const QString& title : tables) {
        m_tabs->addTab(m_tables.emplace_back(new TableCard(session, title)), title);
    }
    column->addWidget(m_tabs, 2);
}

void AdviceTab::showView(AdviceView view)
{
    for (std::size_t i = 0; i < m_charts.size(); ++i) {
        m_charts[i]->setFigure(std::move(view.figures.at(i)));
    }
    for (std::size_t i = 0; i < m_tables.size(); ++i) {
        m_tables[i]->setTable(std::move(view.tables.at(i)));
    }
    m_exported = std::move(view.exported);
    if (m_export) {
        m_export->setEnabled(!m_exported.empty());
    }
}

void AdviceTab::showTable(std::size_t index)
{
    m_tabs->setCurrentWidget(m_tables.at(index));
}

void AdviceTab::offerExport(const QString& text, const QString& name, const QString& filter)
{
    const auto save = [this](const QString& path) {
        try {
            saveFile(path, QByteArray::fromStdString(m_exported));
            emit m_session.reported("Saved " + path + ".");
        } catch (const Error& error) {
            emit m_session.failed(error.what());
        }
    };
    m_export = button(text, name, [=, this] { askSavePath(this, name, {filter}, save); });
    m_export->setEnabled(false);
    m_controls->addWidget(m_export);
}

QLineEdit* AdviceTab::enteredField(const QString& name, const QString& placeholder)
{
    QLineEdit* const edit = field(name, placeholder, [](const std::string&) { return true; });
    connect(edit, &QLineEdit::editingFinished, this, m_changed);
    return edit;
}

} // namespace kc::ui
