#pragma once

#include "core/base/progress.h"
#include "core/models/learned/features.h"

#include <cstdint>
#include <span>

namespace kc {

/// A regression forest that Dlib grows, kept as plain nodes so that it can be checked when it is loaded.
class RandomForest {
public:
    /// A leaf when `left` is 0. A node's children come after it.
    struct Node {
        std::uint32_t feature = 0;
        float value = 0; ///< a leaf's answer, or the threshold below which a row goes left
        std::uint32_t left = 0;
        std::uint32_t right = 0;
    };
    using Tree = std::vector<Node>;

    RandomForest() = default;
    /// Throws an Error unless every tree ends in leaves and reads only the first `features`.
    RandomForest(std::vector<Tree> trees, std::size_t features);

    /// Every feature must be known.
    static RandomForest grow(const Features& features, const std::vector<double>& labels, std::size_t trees,
                             std::uint32_t seed, const Progress& progress);

    /// One output for each row of `width` values.
    std::vector<double> predict(std::span<const float> rows, std::size_t width) const;
    const std::vector<Tree>& trees() const { return m_trees; }

    /// For each feature, how much shuffling it adds to the squared error.
    std::vector<double> permutationImportance(const Features& features, const std::vector<double>& labels,
                                              std::uint32_t seed, const Progress& progress) const;

private:
    std::vector<Tree> m_trees;
};

} // namespace kc
