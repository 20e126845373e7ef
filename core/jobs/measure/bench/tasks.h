#pragma once

#include "core/jobs/predict/analyze.h"
#include "core/protocol/events.h"

namespace kc {

/// Suite kernels at their own sizes, or at those that `params` gives: "n=1024", "n=1024,4096". No names means every
/// kernel that has those parameters. Throws a UsageError if a parameter would be ignored or is missing.
std::vector<runner::Task> suiteTasks(std::span<const std::string> kernels, std::span<const std::string> params);

/// A launch plan of the user's, with its PTX. To verify it, the interpreter works out some of its outputs; a fault
/// that it finds is thrown as an Error.
runner::Task planTask(runner::TaskName name, const LaunchPlan& plan, bool verify, const Progress& progress = {});
/// The launch that `request` describes. Its work is counted and kept in the workspace, so that its rows have it.
runner::Task sourceTask(Workspace& workspace, const CompiledFile& file, AnalyzeRequest request, bool verify,
                        const Progress& progress = {});

/// How the outputs of two of the user's plans differ by more than rounding; nothing if they agree.
std::optional<std::string> findDisagreement(const runner::Result& one, const runner::Result& other);

} // namespace kc
