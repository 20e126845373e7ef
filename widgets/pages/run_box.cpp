#include "widgets/pages/run_box.h"

#include "core/present/models/scores.h"
#include "widgets/base/strings.h"

namespace kc::ui {

RunBox::RunBox(Session& session, const QString& name, const QString& none, std::function<void()> chosen)
    : m_session(session), m_fixed(none.isEmpty() ? 0 : 1, none)
{
    setObjectName(name);
    setSizeAdjustPolicy(AdjustToContents);
    connect(this, &QComboBox::activated, this, std::move(chosen));
}

std::optional<EvaluationRun> RunBox::current()
{
    const std::vector<EvaluationRun>& runs = m_session.overview().evaluations;
    QStringList labels = m_fixed;
    for (const EvaluationRun& run : runs) {
        labels.insert(m_fixed.size(), qt(runLabel(run)));
    }
    if (labels != m_listed) {
        m_listed = labels;
        clear();
        addItems(labels);
    }
    setEnabled(!runs.empty());
    const qsizetype fromNewest = currentIndex() - m_fixed.size();
    return fromNewest < 0 ? std::nullopt : std::optional(runs.rbegin()[fromNewest]);
}

} // namespace kc::ui
