#pragma once

#include <cstdint>

namespace kc {

/// A binary floating-point format narrower than float, laid out as IEEE 754 lays out its own.
struct Minifloat {
    int exponentBits = 0;
    int fractionBits = 0;

    /// Rounds in the thread's current rounding mode.
    std::uint32_t encode(double value) const;
    double decode(std::uint64_t bits) const;
};

constexpr Minifloat halfFormat{5, 10};
constexpr Minifloat bfloatFormat{8, 7};

} // namespace kc
