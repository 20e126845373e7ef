#pragma once

#include "widgets/base/session.h"

class QWidget;

namespace kc::ui {

/// Fields for the typed-in kernel's work and launch.
QWidget* newTypedKernelForm(Session& session);

} // namespace kc::ui
