#pragma once

#include "core/jobs/predict/what_if.h"
#include "widgets/base/parts.h"
#include "widgets/base/session.h"

class QSlider;

namespace kc::ui {

/// Sliders that change the GPU in focus, and the time that the kernel in focus would then take.
class WhatIfCard : public Card {
public:
    explicit WhatIfCard(Session& session);

    /// Follows the selection.
    void refresh();

private:
    struct Slider {
        double WhatIf::* factor;
        QSlider* slider;
        QLabel* reading;
    };

    WhatIf whatIf() const;
    void reset();
    void askName();
    void save(const QString& name);

    Session& m_session;
    std::vector<Slider> m_sliders;
    QLabel* m_result;
    JobRunner m_runner;
};

} // namespace kc::ui
