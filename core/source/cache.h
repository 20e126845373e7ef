#pragma once

#include "core/source/compiler.h"

namespace kc {

struct CachedFile {
    CompiledFile file;
    bool reused = false;
};

/// As `runNvcc`, but it reuses an earlier result while the compiler, the options and the content of every file
/// that the compiler read are the same. A cache that cannot be read or written only costs time. For any thread.
CachedFile runNvccCached(const SourceFile& source, const std::string& text, const Progress& progress = {});

/// Drops the results that were used longest ago, until the cache is small.
void trimCompileCache();

} // namespace kc
