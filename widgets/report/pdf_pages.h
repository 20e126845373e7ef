#pragma once

#include "core/base/progress.h"

#include <QString>

namespace kc::ui {

/// Sets a report's HTML on A4 pages, each with the title and its number at the foot.
QByteArray pdfPages(const QString& html, const QString& title, const Progress& progress);

} // namespace kc::ui
