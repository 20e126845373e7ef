#include "core/base/error.h"
#include "core/models/learned/boosted_trees.h"

#include <nlohmann/json.hpp>

#include <bit>

namespace kc {
namespace {

/// Appends one tree of XGBoost's file, in which each property of the nodes is an array.
class TreeReader {
public:
    TreeReader(const nlohmann::json& tree, std::vector<BoostedTrees::Node>& nodes, std::vector<double>& gains)
        : m_left(tree.at("left_children")), m_right(tree.at("right_children")), m_feature(tree.at("split_indices")),
          m_value(tree.at("split_conditions")), m_unknownGoesLeft(tree.at("default_left")),
          m_weight(tree.at("sum_hessian")), m_gain(tree.at("loss_changes")), m_nodes(nodes), m_gains(gains)
    {
        m_nodes.emplace_back();
        read(0, m_nodes.size() - 1, 0);
    }

private:
    void read(std::size_t from, std::size_t to, int depth)
    {
        BoostedTrees::Node& node = m_nodes[to];
        if (m_left.at(from).get<int>() < 0) {
            node.left = static_cast<std::uint32_t>(to);
            node.value = m_value.at(from);
            return;
        }
        const std::uint32_t feature = m_feature.at(from);
        if (depth == BoostedTrees::deepest || feature >= m_gains.size()) {
            throw Error("one of its trees is malformed");
        }
        m_gains[feature] += m_gain.at(from).get<double>();
        node.input = 2 * feature + (m_unknownGoesLeft.at(from) == 0 ? 1 : 0);
        node.threshold = m_value.at(from);
        std::size_t place = node.left = static_cast<std::uint32_t>(m_nodes.size());
        m_nodes.resize(place + 2);
        for (const std::size_t child : {m_left.at(from).get<std::size_t>(), m_right.at(from).get<std::size_t>()}) {
            m_nodes[place].share = m_weight.at(child).get<float>() / m_weight.at(from).get<float>();
            read(child, place++, depth + 1);
        }
    }

    const nlohmann::json& m_left;
    const nlohmann::json& m_right;
    const nlohmann::json& m_feature;
    const nlohmann::json& m_value;
    const nlohmann::json& m_unknownGoesLeft;
    const nlohmann::json& m_weight;
    const nlohmann::json& m_gain;
    std::vector<BoostedTrees::Node>& m_nodes;
    std::vector<double>& m_gains;
};

} // namespace

BoostedTrees BoostedTrees::fromXgboost(const std::vector<std::uint8_t>& file, std::size_t features)
{
    std::vector<Node> nodes;
    std::vector<std::uint32_t> roots;
    std::vector<double> gains(features);
    const nlohmann::json model = nlohmann::json::from_ubjson(file);
    for (const nlohmann::json& tree : model.at("learner").at("gradient_booster").at("model").at("trees")) {
        roots.push_back(static_cast<std::uint32_t>(nodes.size()));
        TreeReader(tree, nodes, gains);
    }
    return {std::move(nodes), std::move(roots), std::move(gains)};
}

static_assert(std::endian::native == std::endian::little && sizeof(BoostedTrees::Node) == 20, "the stored form");

nlohmann::json BoostedTrees::save() const
{
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(m_nodes.data());
    return {{"nodes", nlohmann::json::binary({bytes, bytes + m_nodes.size() * sizeof(Node)})},
            {"roots", m_roots},
            {"gains", m_gains}};
}

BoostedTrees BoostedTrees::load(const nlohmann::json& state, std::size_t features)
{
    if (state.is_binary()) {
        return fromXgboost(state.get_binary(), features);
    }
    const std::vector<std::uint8_t>& bytes = state.at("nodes").get_binary();
    std::vector<Node> nodes(bytes.size() / sizeof(Node));
    std::copy_n(bytes.begin(), nodes.size() * sizeof(Node), reinterpret_cast<std::uint8_t*>(nodes.data()));
    std::vector<double> gains = state.at("gains");
    gains.resize(features);
    return {std::move(nodes), state.at("roots"), std::move(gains)};
}

} // namespace kc
