#pragma once

#include "core/formats/read_options.h"
#include "core/formats/table/preview.h"

#include <functional>

class QWidget;

namespace kc::ui {

/// Shows the top of a table, and asks what each of its columns holds and in which unit.
void askColumns(QWidget* parent, const std::string& file, const TablePreview& preview,
                std::function<void(std::vector<ColumnMapping>)> mapped);

} // namespace kc::ui
