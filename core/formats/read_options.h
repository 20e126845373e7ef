#pragma once

#include "core/formats/io/numbers.h"

#include <vector>

namespace kc {

/// Says that a table's column `theirs` holds our column `ours`, whose name gives the unit: time_ms, say.
struct ColumnMapping {
    std::string ours;
    std::string theirs;

    bool operator==(const ColumnMapping&) const = default;
};

/// What the user knows of a file that it does not say itself.
struct ReadOptions {
    std::vector<ColumnMapping> columns{};
    std::optional<DecimalMark> decimalMark{};
};

} // namespace kc
