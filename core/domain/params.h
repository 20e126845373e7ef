#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kc {

/// One `name=value` of a configuration. A bare word has an empty value.
struct Param {
    std::string name;
    std::string value;

    /// The value as a size: a positive number, or the volume of a shape such as 64x64.
    std::optional<double> magnitude() const;
    bool operator==(const Param&) const = default;
};

/// Reads "n=1048576 iters=50", also with commas or semicolons between. Numbers are respelled in one way, so that n=1e6
/// equals n=1000000.
std::vector<Param> parseParams(std::string_view text);
std::string formatParams(const std::vector<Param>& params);
/// Text that is equal for two lists of parameters exactly when they name one configuration, in whatever order.
std::string paramsKey(std::string_view text);

/// Every size that lists of values name, the first name varying slowest: "n=256,512 iters=3" is two. Throws a
/// UsageError for a name without a value, or more than `most` sizes.
std::vector<std::vector<Param>> expandSizes(std::span<const Param> lists, std::size_t most);

/// The size in the parameters of a kernel with sizes like `known`: where that has rows and cols but no n, n sets both.
std::vector<Param> inTermsOf(std::string_view known, std::span<const Param> size);

} // namespace kc
