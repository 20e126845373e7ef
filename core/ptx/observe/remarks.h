#pragma once

#include "core/ptx/observe/sampling.h"
#include "core/ptx/observe/tracing.h"

namespace kc::ptx {

/// Whether an instruction's requests to global memory only read it.
bool isLoad(const Instruction& instruction);

/// The lines that waste sectors, conflict in shared memory, diverge or contend, in order of line.
std::vector<Remark> remarksOn(const Grid& grid, const Sample& sample, const Trace& trace);

} // namespace kc::ptx
