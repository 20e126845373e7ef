#pragma once

#include "core/present/table.h"

#include <span>

namespace kc {

// Both give the listed rows unrounded, with units in the headings, and a last column that marks simulated data.

/// No spreadsheet takes any of its text for a formula.
std::string delimitedText(const Table& table, std::span<const std::size_t> rows, char delimiter);
/// An array with an object for each row.
std::string jsonText(const Table& table, std::span<const std::size_t> rows);

} // namespace kc
