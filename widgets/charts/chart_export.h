#pragma once

#include "core/present/figure.h"

#include <QImage>

namespace kc::ui {

// These draw on a light ground, with the figure's title, and only on the thread of the application.

/// A height for the figure that leaves room for each named row, and is no less than `least`.
int heightFor(const Figure& figure, int least);

/// `size` is in screen pixels; the image has twice as many each way.
QImage imageOf(const Figure& figure, QSize size);
QByteArray pngOf(const QImage& image);

/// Saves a picture as PNG, SVG or PDF, or the figure's data as CSV, by the path's suffix. Throws an Error.
void saveFigure(const Figure& figure, QSize size, const QString& path);

} // namespace kc::ui
