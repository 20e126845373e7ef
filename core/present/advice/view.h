#pragma once

#include "core/present/figure.h"

namespace kc {

/// One piece of advice. Each kind of view has the same figures and tables, also when they are empty.
struct AdviceView {
    Summary answer{};
    std::vector<Figure> figures{};
    std::vector<Table> tables{};
    std::string exported{}; ///< the text of the file that can be saved from it
};

} // namespace kc
