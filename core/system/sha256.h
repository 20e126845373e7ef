#pragma once

#include "core/base/progress.h"

#include <filesystem>
#include <memory>

class QCryptographicHash;

namespace kc {

class Sha256 {
public:
    Sha256();
    ~Sha256();

    void add(std::string_view bytes);
    /// 64 hexadecimal digits, in lower case.
    std::string hex() const;

private:
    std::unique_ptr<QCryptographicHash> m_hash;
};

std::string sha256Of(std::string_view bytes);
/// Throws an Error if the file cannot be read.
std::string sha256OfFile(const std::filesystem::path& file, const Progress& progress = {});

} // namespace kc
