#pragma once

#include "core/domain/trace.h"

namespace kc {

/// Suite kernels that compute the same thing.
struct Family {
    std::string name;
    std::vector<const TracedKernel*> kernels; ///< the plainest first
};

/// Every family of two kernels or more. Those that compute in another precision than its first are left out unless
/// `anyPrecision`, since their results differ.
std::vector<Family> variantFamilies(bool anyPrecision = false);
/// Also takes a plural, or a part of its kernels' names such as "folded". Throws an Error that lists the families.
Family familyNamed(std::string_view typed, bool anyPrecision = false);

/// The parameter of `scaledKernels`: the resized width over the original one.
constexpr std::string_view scaleParam = "scale";
/// The bilinear kernels, traced at one input size and several scales.
std::span<const TracedKernel> scaledKernels();

/// PaddlePaddle gathers when input width / output width < 0.5, which is above this scale.
constexpr double paddleGatherScale = 2;
/// The kernel that this rule picks.
std::string_view paddleChoice(double scale);

} // namespace kc
