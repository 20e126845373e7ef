#pragma once

#include "core/domain/measurement.h"

#include <span>
#include <variant>

namespace kc {

/// A cell of the measurement table; monostate is unknown.
using Cell = std::variant<std::monostate, double, bool, std::string, Dim3>;

enum class ColumnType {
    Text,        ///< std::string
    Choice,      ///< std::string, one of `Column::choices`
    Flag,        ///< bool
    Shape,       ///< Dim3
    NonNegative, ///< double, 0 or more
    Positive,    ///< double, above 0
    Fraction,    ///< double, 0 to 1
};

/// One column of the measurement table. The file reader, the workspace and the JSON output all walk this one list.
struct Column {
    std::string_view name;
    ColumnType type;
    Cell (*get)(const Measurement&);
    /// Takes a known cell of the column's type.
    void (*set)(Measurement&, const Cell&);
    std::span<const std::string_view> choices{};
};

/// Every column but the stalls, which are open-ended: `stallPrefix` and then any reason.
std::span<const Column> measurementColumns();
constexpr std::string_view stallPrefix = "stall_";

} // namespace kc
