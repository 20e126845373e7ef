#include "widgets/base/page.h"

#include "widgets/base/parts.h"
#include "widgets/base/strings.h"

#include <QBoxLayout>
#include <QLabel>

namespace kc::ui {

Page::Page(Session& session, const QString& title)
    : m_session(session), m_headline(paragraph("Loading…", "headline")), m_detail(paragraph({}, "muted")),
      m_badge(plainLabel("Simulated data", "badge")), m_updating(plainLabel("Updating…", "muted")),
      m_controls(new QHBoxLayout), m_body(new QVBoxLayout)
{
    setObjectName(title);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    m_headline->setObjectName("headline");
    m_detail->setObjectName("detail");
    m_badge->setObjectName("simulated");
    m_badge->setToolTip("These rows were generated, not measured on a GPU.");
    m_badge->hide();
    m_updating->hide();
    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(300));

    auto* top = new QHBoxLayout;
    top->addWidget(m_headline, 1);
    top->addWidget(m_updating);
    top->addWidget(m_badge, 0, Qt::AlignTop);
    auto* answer = new QVBoxLayout;
    answer->setSpacing(gap / 4);
    answer->addLayout(top);
    answer->addWidget(m_detail);
    m_controls->setSpacing(gap / 2);
    m_body->setContentsMargins(gap * 3 / 2, gap, gap * 3 / 2, gap);
    m_body->setSpacing(gap);
    m_body->addLayout(answer);
    m_body->addLayout(m_controls);
    auto* content = new QWidget;
    content->setLayout(m_body);
    setWidget(content);

    connect(&session, &Session::overviewChanged, this, &Page::followWorkspace);
    connect(&session, &Session::selectionChanged, this, &Page::followSelection);
    connect(&session, &Session::failed, this, [this] {
        if (!m_session.isOpen()) {
            setAnswer({"No workspace is open", "Open one, or make a new one, from the File menu."});
        }
    });
    connect(&m_patience, &QTimer::timeout, this, [this] { m_updating->setVisible(m_runner.busy()); });
    connect(&m_runner, &JobRunner::finished, m_updating, &QWidget::hide);
    connect(&m_runner, &JobRunner::failed, &session, &Session::failed);
    connect(&m_runner, &JobRunner::failed, this, [this](const QString& message) {
        setAnswer({"This page could not be brought up to date", message.toStdString()});
    });
}

void Page::invalidate()
{
    m_stale = !isVisible() || !m_session.isOpen();
    if (m_stale) {
        m_runner.abandon();
    } else {
        refresh();
    }
}

void Page::setAnswer(const Summary& answer)
{
    m_headline->setText(qt(answer.headline));
    m_detail->setText(qt(answer.body()));
    m_badge->setVisible(answer.simulated);
}

void Page::showEvent(QShowEvent* event)
{
    QScrollArea::showEvent(event);
    if (m_stale) {
        invalidate();
    }
}

} // namespace kc::ui
