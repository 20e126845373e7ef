#pragma once

#include "core/jobs/measure/bench/bench.h"
#include "widgets/base/session.h"

#include <QFrame>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace kc::ui {

/// Where to measure, and what.
class BenchForm : public QFrame {
public:
    BenchForm(Session& session, const std::function<void(bool resume)>& run);

    /// Throws an Error that says what is wrong with the choices.
    BenchRequest request() const;

private:
    Launchers launchers() const;
    std::vector<runner::Task> tasks() const;
    void findDevices();
    void offerDevices(const BenchLog& log);

    Session& m_session;
    QLineEdit* m_via;
    QLineEdit* m_runner;
    QComboBox* m_devices;
    QComboBox* m_kernels;
    QLineEdit* m_sizes;
    QCheckBox* m_calibrate;
    std::vector<std::vector<int>> m_ordinals{{}}; ///< behind each choice of devices
};

} // namespace kc::ui
