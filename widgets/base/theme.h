#pragma once

#include "core/present/value.h"

#include <QColor>

#include <array>

namespace kc::ui {

struct Theme {
    QColor window;
    QColor surface;
    QColor border;
    QColor grid;
    QColor text;
    QColor muted;
    QColor accent;
    QColor onAccent;
    QColor selection;
    QColor warning;
    QColor warningSurface;
    QColor error;
    QColor errorSurface;
    std::array<QColor, seriesInks> series;
    std::array<QColor, 3> ramp; ///< from least to most

    QColor colour(Ink ink) const;
    /// The ramp at `share`, from 0 to 1.
    QColor shade(double share) const;
};

const Theme& lightTheme();
const Theme& darkTheme();
const Theme& currentTheme();

/// Restyles the whole application.
void applyTheme(const Theme& theme);

} // namespace kc::ui
