#pragma once

#include "core/store/findings.h"
#include "core/store/measurements.h"

namespace kc {

enum class Verdict {
    Include,
    Exclude,
    Reset, ///< the audit decides again
};

/// Overrules the audit on these rows. Throws an Error, and changes none, if an id is unknown.
void overrule(Workspace& workspace, std::span<const MeasurementId> rows, Verdict verdict);
/// All of them, in turn, or none.
void overrule(Workspace& workspace, std::span<const std::pair<std::vector<MeasurementId>, Verdict>> verdicts,
              const Progress& progress = {});

/// Removes the file's measurements and calibrations. Stored models and evaluations stay. Gives what it removed.
Import removeImport(Workspace& workspace, ImportId import, const Progress& progress = {});

/// Declares two kernels to be the same one: the rows of `other` take the name of `kept`.
void mergeKernels(Workspace& workspace, const KernelId& kept, const KernelId& other, const Progress& progress = {});

} // namespace kc
