#pragma once

#include "core/source/compiler.h"

namespace kc {

/// A kernel of a compiled file.
struct KernelSignature {
    std::string name; ///< as the source spells it, with its parameters
    /// Something like each argument that it takes, in the syntax of `addArgument`.
    std::vector<std::string> arguments;
};

/// Throws an Error that names the line if the PTX is not valid.
std::vector<KernelSignature> kernelsIn(const CompiledFile& file);

} // namespace kc
