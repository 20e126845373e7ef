#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kc {

/// The words of a GPU's name that tell it from others: lower case, sorted, without "NVIDIA", "GeForce" and the like.
using NameWords = std::vector<std::string>;

NameWords nameWords(std::string_view name);

/// How well typed words fit a name, worst first.
enum class NameFit {
    None,
    Relative, ///< the name adds a word that makes it another product, such as Ti or Laptop
    Variant,  ///< the name adds only a form factor or a memory size
    Series,   ///< the name adds only RTX or GTX to a model number
    Exact,
};

NameFit nameFit(const NameWords& typed, const NameWords& name);

/// "RTX 4070" for "NVIDIA GeForce RTX 4070", where space is short.
std::string shortGpuName(std::string_view name);

/// "8.6" for 86.
std::string formatCapability(int capability);

} // namespace kc
