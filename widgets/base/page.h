#pragma once

#include "widgets/base/session.h"

#include <QScrollArea>

class QBoxLayout;
class QLabel;

namespace kc::ui {

/// A page of the window: an answer, a row of controls, and views below them. It is refreshed only while it shows.
/// To add one, derive from this in a file of widgets/pages and list it in widgets/pages/pages.h.
class Page : public QScrollArea {
    Q_OBJECT

public:
    Page(Session& session, const QString& title);

    /// Whether what it shows is up to date.
    bool settled() const { return !m_stale && !m_runner.busy(); }

protected:
    /// Brings the views up to date, usually through `load`.
    virtual void refresh() = 0;
    /// Called when the workspace has changed, whether or not the page shows.
    virtual void followWorkspace() { invalidate(); }
    /// A page that does not depend on all of the selection can do less than invalidate itself.
    virtual void followSelection() { invalidate(); }
    void invalidate();

    /// Runs `work(scene, job)` on the page's thread and gives its result to `show`. The latest request wins, and a
    /// failure goes to the banner. `work` must capture only values.
    template <typename Work, typename Show>
    void load(Work work, Show show)
    {
        m_runner.run(
            m_session.file(),
            [scene = m_session.scene(), work = std::move(work)](Job& job) { return work(scene, job); },
            std::move(show));
        m_patience.start();
    }

    void setAnswer(const Summary& answer);
    Session& session() const { return m_session; }
    QBoxLayout& controls() { return *m_controls; }
    QBoxLayout& body() { return *m_body; }

    void showEvent(QShowEvent* event) override;

private:
    Session& m_session;
    QLabel* m_headline;
    QLabel* m_detail;
    QLabel* m_badge;
    QLabel* m_updating;
    QTimer m_patience; ///< how long a refresh may take before the page says so
    QBoxLayout* m_controls;
    QBoxLayout* m_body;
    bool m_stale = true;
    JobRunner m_runner;
};

} // namespace kc::ui
