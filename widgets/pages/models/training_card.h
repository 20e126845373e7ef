#pragma once

#include "widgets/base/session.h"

class QWidget;

namespace kc::ui {

/// The choice of models, experiments and rows, with the buttons that train and evaluate.
QWidget* newTrainingCard(Session& session);

} // namespace kc::ui
