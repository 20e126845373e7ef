#pragma once

#include "core/jobs/data/measurements.h"
#include "widgets/base/session.h"

class QWidget;

namespace kc::ui {

// Each asks first where something would be lost, and then runs its job.

void overruleRows(Session& session, std::vector<MeasurementId> rows, Verdict verdict);
void askToRemoveImport(Session& session, QWidget* parent, const Import& import);
/// The kernel with more measurements keeps its name.
void askToMergeKernels(Session& session, QWidget* parent, const KernelSummary& one, const KernelSummary& another);
void askToRemoveGpu(Session& session, QWidget* parent, const std::string& name);

} // namespace kc::ui
