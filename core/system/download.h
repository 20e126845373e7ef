#pragma once

#include "core/base/progress.h"

#include <cstdint>
#include <filesystem>
#include <optional>

namespace kc {

/// What a file must be.
struct Fingerprint {
    std::uint64_t bytes = 0;
    std::string sha256;
};

/// How the file differs from what is expected, as in "is missing"; nothing if it does not.
std::optional<std::string> discrepancy(const std::filesystem::path& file, const Fingerprint& expected);

/// Fetches an HTTP or HTTPS address into `file`, unless that already holds the expected content. It follows redirects
/// and uses the system's proxy. The file appears only once it is whole and checked; otherwise this throws an Error.
void download(const std::string& url, const Fingerprint& expected, const std::filesystem::path& file,
              const Progress& progress = {});

/// Kernelcast's folder in the user's cache.
std::filesystem::path cacheFolder();

} // namespace kc
