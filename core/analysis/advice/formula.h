#pragma once

#include "core/domain/launch.h"

#include <map>

namespace kc {

using FormulaValues = std::map<std::string, double, std::less<>>;

/// The value of arithmetic on numbers and `values`, with C's + - * / % < <= > >= == != && || and brackets. Division is
/// exact. Throws a UsageError that points at what cannot be read.
double evaluateFormula(std::string_view text, const FormulaValues& values);

/// Up to three formulas with an x between them, as in "N/TILExN/TILE". Each is rounded up. Throws an Error that is no
/// UsageError if the text is sound but an extent is not from 1 to 2^53.
Dim3 evaluateShape(std::string_view text, const FormulaValues& values);

} // namespace kc
