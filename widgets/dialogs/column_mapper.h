#pragma once

#include "core/jobs/data/import/mapping.h"

#include <functional>

class QWidget;

namespace kc::ui {

/// Shows the top of a table, and asks what each of its columns holds and in which unit.
void askColumns(QWidget* parent, const UnmappedTable& table, std::function<void(std::vector<ColumnMapping>)> mapped);

} // namespace kc::ui
