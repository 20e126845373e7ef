#pragma once

#include "core/base/progress.h"
#include "core/domain/measurement.h"

#include <filesystem>
#include <vector>

namespace kc {

/// The rows of a measurement table that need not have times, in order, with their GPUs as the file names them.
/// Throws an Error that gives the file, line and column.
std::vector<Case> readCases(const std::filesystem::path& file, const Progress& progress = {});

} // namespace kc
