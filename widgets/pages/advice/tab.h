#pragma once

#include "core/present/advice/view.h"
#include "widgets/base/parts.h"
#include "widgets/base/session.h"

class QTabWidget;

namespace kc::ui {

class ChartCard;
class TableCard;

/// One question of the Advice page: a row of controls, charts side by side, and tables below them.
class AdviceTab : public QWidget {
public:
    using Reading = std::function<AdviceView(const Scene&, Job&)>;

    /// The charts are called `name` and their number from 1, and the tables by their titles.
    AdviceTab(Session& session, const QString& name, int charts, const QStringList& tables,
              std::function<void()> changed);

    /// What makes its view, on a worker thread.
    virtual Reading reading() const = 0;
    void showView(AdviceView view);

protected:
    /// Adds a button that saves the view's `exported`.
    void offerExport(const QString& text, const QString& name, const QString& filter);
    /// A field that updates the view once its text is entered.
    QLineEdit* enteredField(const QString& name, const QString& placeholder);

    void showTable(std::size_t index);

    Session& session() const { return m_session; }
    QBoxLayout& controls() { return *m_controls; }
    QBoxLayout& chartRow() { return *m_chartRow; }
    void changed() const { m_changed(); }

private:
    Session& m_session;
    std::function<void()> m_changed;
    QBoxLayout* m_controls;
    QBoxLayout* m_chartRow;
    QTabWidget* m_tabs;
    std::vector<ChartCard*> m_charts;
    std::vector<TableCard*> m_tables;
    QPushButton* m_export = nullptr;
    std::string m_exported;
};

AdviceTab* newLaunchTab(Session& session, std::function<void()> changed);

} // namespace kc::ui
