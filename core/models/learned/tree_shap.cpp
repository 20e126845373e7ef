#include "core/models/learned/boosted_trees.h"

#include <algorithm>
#include <array>

namespace kc {

/// Exact path-dependent SHAP values, in one visit to each node.
///
/// Let each feature be known with probability t. A leaf is then reached with probability Π (t·on + (1 − t)·share) over
/// the features on its path, where `on` says whether the row takes that feature's branches and `share` is the training
/// weight that does. A Shapley value is the integral over t of the output's slope along its own feature's probability
/// (Owen, 1972). That is a polynomial of degree 5 at most, which three Gauss-Legendre points integrate exactly.
class BoostedTrees::ShapWalk {
public:
    ShapWalk(const std::vector<Node>& nodes, const std::vector<Lanes>& inputs)
        : m_nodes(nodes), m_inputs(inputs), m_branches(inputs.size() / 2), m_values(inputs.size() / 2)
    {
    }

    void add(std::uint32_t root) { below(root, {one, one, one}); }
    float valueOf(std::size_t feature, std::size_t lane) const { return m_values[feature][lane]; }

private:
    static constexpr Lanes one{1, 1, 1, 1};
    static constexpr std::array<float, 3> points{0.1127016654F, 0.5F, 0.8872983346F};
    static constexpr std::array<float, 3> weights{5.F / 18, 8.F / 18, 5.F / 18};
    static_assert(deepest <= 2 * points.size());

    /// A polynomial in t, by its values at the points.
    struct Curve {
        Lanes a, b, c;

        Curve operator+(const Curve& other) const { return {a + other.a, b + other.b, c + other.c}; }
        Curve operator*(const Curve& other) const { return {a * other.a, b * other.b, c * other.c}; }
        Curve operator*(Lanes factor) const { return {a * factor, b * factor, c * factor}; }
        Curve inverse() const { return {one / a, one / b, one / c}; }
        Lanes integral() const { return weights[0] * a + weights[1] * b + weights[2] * c; }
    };

    /// All of one feature's branches on the path so far.
    struct Branches {
        Lanes on = one;
        Lanes share = one;

        Lanes slope() const { return on - share; }
        Curve chance() const
        {
            return {share + points[0] * slope(), share + points[1] * slope(), share + points[2] * slope()};
        }
    };

    /// The expected output, given that the node is reached, which it is with probability `reach`.
    Curve below(std::uint32_t place, const Curve& reach)
    {
        const Node& node = m_nodes[place];
        return node.left == place ? Curve{one, one, one} * (one * node.value) : belowSplit(node, reach);
    }

    Curve belowSplit(const Node& node, const Curve& reach)
    {
        Branches& branches = m_branches[node.input / 2];
        const Branches before = branches;
        const Branches left{m_inputs[node.input] < node.threshold ? before.on : Lanes{},
                            before.share * m_nodes[node.left].share};
        const Branches right{before.on - left.on, before.share * m_nodes[node.left + 1].share};

        // A feature's branches count as one, so those further up are taken out and their slope is taken back.
        const Curve without = before.chance().inverse();
        const Curve byOthers = reach * without;
        branches = left;
        const Curve ofLeft = below(node.left, byOthers * left.chance());
        branches = right;
        const Curve ofRight = below(node.left + 1, byOthers * right.chance());
        branches = before;

        const Curve expected = (ofLeft * left.chance() + ofRight * right.chance()) * without;
        const Curve slope = ofLeft * left.slope() + ofRight * right.slope() + expected * -before.slope();
        m_values[node.input / 2] += (byOthers * slope).integral();
        return expected;
    }

    const std::vector<Node>& m_nodes;
    const std::vector<Lanes>& m_inputs;
    std::vector<Branches> m_branches;
    std::vector<Lanes> m_values;
};

std::vector<float> BoostedTrees::contributions(const Features& features) const
{
    std::vector<float> values;
    values.reserve(features.values().size());
    std::vector<Lanes> inputs;
    for (std::size_t first = 0; first < features.rows(); first += lanes) {
        gather(features, first, inputs);
        ShapWalk walk(m_nodes, inputs);
        for (const std::uint32_t root : m_roots) {
            walk.add(root);
        }
        for (std::size_t lane = 0; lane < std::min(lanes, features.rows() - first); ++lane) {
            for (std::size_t feature = 0; feature < features.names().size(); ++feature) {
                values.push_back(walk.valueOf(feature, lane));
            }
        }
    }
    return values;
}

} // namespace kc
