#pragma once

#include "core/domain/measurement.h"

#include <span>

namespace kc {

/// The lines of a measurement table, each with its line feed. Reading them gives the same rows to the last bit.
/// `stalls` are the reasons that get a column.
std::string tableHeader(std::span<const std::string> stalls);
std::string tableRow(const Measurement& row, std::span<const std::string> stalls);

} // namespace kc
