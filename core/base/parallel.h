#pragma once

#include "core/base/progress.h"

namespace kc {

using ParallelTask = std::function<void(std::size_t index, const Progress& progress)>;

/// Runs the task once for each index below `count`, starting them in order, on at most `mostThreads` of the machine's
/// cores. Only the calling thread reports to `progress`, and a task's warnings are not passed on. The first task to
/// throw stops the others, and its exception is thrown here.
void inParallel(std::size_t count, std::size_t mostThreads, const Progress& progress, const ParallelTask& task);

} // namespace kc
