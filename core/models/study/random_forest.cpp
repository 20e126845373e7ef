#include "core/models/study/random_forest.h"

#include "core/base/error.h"

#include <dlib/random_forest.h>

#include <random>

namespace kc {
namespace {

/// Dlib cannot be interrupted, so it grows this many trees between checks for a stop.
constexpr std::size_t treesAtATime = 10;
constexpr std::size_t rowsForImportance = 200;

/// Dlib would split on constant columns.
std::vector<std::uint32_t> varyingColumns(const Features& features)
{
    const std::size_t width = features.names().size();
    std::vector<std::uint32_t> columns;
    for (std::uint32_t column = 0; column < width; ++column) {
        for (std::size_t row = 1; row < features.rows(); ++row) {
            if (features.values()[row * width + column] != features.values()[column]) {
                columns.push_back(column);
                break;
            }
        }
    }
    return columns;
}

/// Dlib numbers a tree's leaves after its splits, as we do.
RandomForest::Tree convert(const std::vector<dlib::internal_tree_node<dlib::dense_feature_extractor>>& splits,
                           const std::vector<float>& leaves, const std::vector<std::uint32_t>& columns)
{
    RandomForest::Tree tree;
    for (const auto& split : splits) {
        tree.push_back({columns[split.split_feature], split.split_threshold, split.left, split.right});
    }
    for (const float leaf : leaves) {
        tree.push_back({.value = leaf});
    }
    return tree;
}

float leafOf(const RandomForest::Tree& tree, const float* row)
{
    const RandomForest::Node* node = tree.data();
    while (node->left != 0) {
        node = &tree[row[node->feature] < node->value ? node->left : node->right];
    }
    return node->value;
}

} // namespace

RandomForest::RandomForest(std::vector<Tree> trees, std::size_t features) : m_trees(std::move(trees))
{
    for (const Tree& tree : m_trees) {
        bool sound = !tree.empty();
        for (std::size_t i = 0; i < tree.size(); ++i) {
            const auto follows = [&](std::size_t child) { return child > i && child < tree.size(); };
            const Node& node = tree[i];
            sound = sound && (node.left == 0 || (node.feature < features && follows(node.left) && follows(node.right)));
        }
        if (!sound) {
            throw Error("a tree of the forest is malformed");
        }
    }
}

RandomForest RandomForest::grow(const Features& features, const std::vector<double>& labels, std::size_t trees,
                                std::uint32_t seed, const Progress& progress)
{
    const std::size_t width = features.names().size();
    const std::vector<std::uint32_t> columns = varyingColumns(features);
    if (columns.empty()) {
        const double mean = std::accumulate(labels.begin(), labels.end(), 0.0) / static_cast<double>(labels.size());
        return {{{Node{.value = static_cast<float>(mean)}}}, width};
    }
    std::vector<dlib::matrix<double, 0, 1>> samples(features.rows());
    for (std::size_t row = 0; row < samples.size(); ++row) {
        samples[row].set_size(static_cast<long>(columns.size()));
        std::ranges::transform(columns, samples[row].begin(),
                               [&](std::uint32_t column) { return features.values()[row * width + column]; });
    }

    std::vector<Tree> grown;
    dlib::random_forest_regression_trainer<> trainer;
    trainer.set_num_trees(treesAtATime);
    while (grown.size() < trees) {
        progress.advance(grown.size(), trees);
        // Dlib appends each tree's number to the seed, so without the colon "1" and "11" would share trees.
        trainer.set_seed(std::to_string(seed) + ":" + std::to_string(grown.size()) + ":");
        const auto batch = trainer.train(samples, labels);
        for (std::size_t i = 0; i < batch.get_num_trees(); ++i) {
            grown.push_back(convert(batch.get_internal_tree_nodes()[i], batch.get_tree_leaves()[i], columns));
        }
    }
    return {std::move(grown), width};
}

std::vector<double> RandomForest::predict(std::span<const float> rows, std::size_t width) const
{
    std::vector<double> means(rows.empty() ? 0 : rows.size() / width);
    for (const Tree& tree : m_trees) {
        for (std::size_t row = 0; row < means.size(); ++row) {
            means[row] += leafOf(tree, &rows[row * width]);
        }
    }
    for (double& mean : means) {
        mean /= static_cast<double>(m_trees.size());
    }
    return means;
}

std::vector<double> RandomForest::permutationImportance(const Features& features, const std::vector<double>& labels,
                                                        std::uint32_t seed, const Progress& progress) const
{
    const std::size_t width = features.names().size();
    std::mt19937 random(seed);
    std::vector<double> added(width);
    for (std::size_t i = 0; i < rowsForImportance; ++i) {
        progress.advance(i, rowsForImportance);
        const std::size_t index = random() % features.rows();
        const auto own = std::span(features.values()).subspan(index * width, width);
        // The row with each column shuffled in turn, and last as it is.
        std::vector<float> rows;
        for (std::size_t column = 0; column < width; ++column) {
            rows.insert(rows.end(), own.begin(), own.end());
            rows[column * width + column] = features.values()[random() % features.rows() * width + column];
        }
        rows.insert(rows.end(), own.begin(), own.end());
        const std::vector<double> outputs = predict(rows, width);
        for (std::size_t column = 0; column < width; ++column) {
            added[column] += std::pow(outputs[column] - labels[index], 2) - std::pow(outputs.back() - labels[index], 2);
        }
    }
    return added;
}

} // namespace kc
