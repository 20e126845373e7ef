#include "widgets/pages/predict/what_if_card.h"

#include "core/present/predict/what_if.h"
#include "widgets/base/strings.h"

#include <QGridLayout>
#include <QInputDialog>
#include <QLabel>
#include <QPushButton>
#include <QSlider>

#include <cmath>

namespace kc::ui {
namespace {

/// A slider runs from a quarter to four times the GPU's own figure.
constexpr int stepsPerDoubling = 12;
constexpr int doublings = 2;

std::string whatIfResult(const Scene& scene, const WhatIf& whatIf, Job& job)
{
    const Selection& selection = scene.selection;
    return describe(predictWhatIf(*scene.predictor(job), selection.subject(selection.kernel), *scene.gpu(), whatIf,
                                  selection.clocks));
}

} // namespace

WhatIfCard::WhatIfCard(Session& session) : m_session(session), m_result(plainLabel({}, "title"))
{
    constexpr int readingWidth = 78;
    auto* grid = new QGridLayout;
    const std::initializer_list<std::pair<const char*, double WhatIf::*>> factors{
        {"SMs", &WhatIf::sms}, {"Clock", &WhatIf::clock}, {"DRAM", &WhatIf::bandwidth}, {"L2", &WhatIf::l2Size}};
    for (const auto& [caption, factor] : factors) {
        const int row = static_cast<int>(m_sliders.size());
        const Slider& control = m_sliders.emplace_back(Slider{factor, new QSlider(Qt::Horizontal), plainLabel({})});
        control.slider->setObjectName(caption);
        control.slider->setAccessibleName(caption);
        control.slider->setRange(-doublings * stepsPerDoubling, doublings * stepsPerDoubling);
        control.slider->setPageStep(stepsPerDoubling);
        control.reading->setMinimumWidth(readingWidth);
        control.reading->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        grid->addWidget(plainLabel(caption, "muted"), row, 0);
        grid->addWidget(control.slider, row, 1);
        grid->addWidget(control.reading, row, 2);
        connect(control.slider, &QSlider::valueChanged, this, &WhatIfCard::refresh);
    }
    m_result->setObjectName("whatIfResult");
    m_result->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QPushButton* keep = button("Save as a GPU…", "saveWhatIf", [this] { askName(); });
    session.disableWhileBusy(keep);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(button("Reset", "resetWhatIf", [this] { reset(); }));
    buttons->addWidget(keep);
    buttons->addStretch();
    content().addLayout(grid);
    content().addWidget(m_result, 1);
    content().addLayout(buttons);
}

void WhatIfCard::refresh()
{
    const Gpu* gpu = m_session.scene().gpu();
    setEnabled(gpu != nullptr);
    setTitle(gpu ? qt("What if " + shortGpuName(gpu->name) + " had") : "What if");
    if (!gpu) {
        m_runner.abandon();
        m_result->clear();
        return;
    }
    const std::array readings = whatIfReadings(imaginedGpu(*gpu, whatIf()));
    for (std::size_t i = 0; i < readings.size(); ++i) {
        m_sliders[i].reading->setText(qt(readings.at(i)));
    }
    m_runner.run(
        m_session.file(),
        [scene = m_session.scene(), factors = whatIf()](Job& job) { return whatIfResult(scene, factors, job); },
        [this](const std::string& result) { m_result->setText(qt(result)); });
}

WhatIf WhatIfCard::whatIf() const
{
    WhatIf result;
    for (const Slider& control : m_sliders) {
        result.*control.factor = std::exp2(static_cast<double>(control.slider->value()) / stepsPerDoubling);
    }
    return result;
}

void WhatIfCard::reset()
{
    for (const Slider& control : m_sliders) {
        control.slider->setValue(0);
    }
}

void WhatIfCard::askName()
{
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Save as a GPU");
    dialog->setLabelText("Name of the new GPU");
    dialog->setTextValue(qt("Modified " + shortGpuName(m_session.selection().gpu)));
    connect(dialog, &QInputDialog::textValueSelected, this, &WhatIfCard::save);
    dialog->open();
}

void WhatIfCard::save(const QString& name)
{
    const auto store = [gpu = *m_session.scene().gpu(), factors = whatIf(),
                        saved = name.trimmed().toStdString()](Job& job) {
        saveWhatIf(job.workspace(), gpu, factors, saved);
        return "Added " + saved + " to the catalogue.";
    };
    m_session.change("Saving the GPU", store, [this] { reset(); });
}

} // namespace kc::ui
