#include "widgets/dialogs/dialog.h"

#include "core/base/error.h"
#include "widgets/base/parts.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>

namespace kc::ui {

Dialog::Dialog(QWidget* parent, const QString& title, const QString& question)
    : QDialog(parent), m_content(new QVBoxLayout), m_problem(paragraph({}, "problem")), m_buttons(new QDialogButtonBox)
{
    constexpr int leastWidth = 520;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    setMinimumWidth(leastWidth);
    m_problem->setObjectName("problem");
    m_problem->hide();
    m_buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(gap * 3 / 2, gap * 3 / 2, gap * 3 / 2, gap * 3 / 2);
    layout->setSpacing(gap);
    layout->addWidget(paragraph(question));
    layout->addLayout(m_content, 1);
    layout->addWidget(m_problem);
    layout->addWidget(m_buttons);
}

void Dialog::addAnswer(const QString& verb, std::function<void()> answer)
{
    const auto attempt = [this, answer = std::move(answer)] {
        try {
            answer();
            accept();
        } catch (const Error& error) {
            m_problem->setText(error.what());
            m_problem->show();
        }
    };
    QPushButton* yes = button(verb, "answer", attempt, "primary");
    m_buttons->addButton(yes, QDialogButtonBox::AcceptRole);
    yes->setDefault(true);
}

} // namespace kc::ui
