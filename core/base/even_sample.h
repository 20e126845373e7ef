#pragma once

#include <vector>

namespace kc {

/// At most `most` of the items, evenly spaced, with the first and the last. `most` is 2 or more.
template <typename T>
std::vector<T> evenSample(std::vector<T> items, std::size_t most)
{
    if (items.size() <= most) {
        return items;
    }
    std::vector<T> sample;
    sample.reserve(most);
    for (std::size_t i = 0; i < most; ++i) {
        sample.push_back(std::move(items[i * (items.size() - 1) / (most - 1)]));
    }
    return sample;
}

} // namespace kc
