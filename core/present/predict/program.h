#pragma once

#include "core/jobs/predict/program.h"
#include "core/present/figure.h"
#include "core/present/selection.h"

namespace kc {

/// One run of a program, projected onto some GPUs.
struct ProgramView {
    Summary answer;
    Figure totals;
    Table totalsTable;
    Table kernels; ///< with their times on the GPU in focus, or on the only one
};

ProgramView programView(const Projection& projection, const Selection& selection = {});
/// Two profiles, before and after a change.
ProgramView comparisonView(const ProgramComparison& comparison, const Selection& selection = {});
/// For a workspace without a program, or a selection without a GPU.
ProgramView noProgramView(const Selection& selection);

/// What a total leaves out, and what the program's launches warn of.
std::string describeCaveats(const Projection& projection);
std::string programLabel(const std::string& program);

} // namespace kc
