#include "core/system/sha256.h"

#include "core/base/error.h"

#include <QCryptographicHash>

#include <fstream>

namespace kc {

Sha256::Sha256() : m_hash(std::make_unique<QCryptographicHash>(QCryptographicHash::Sha256)) {}

Sha256::~Sha256() = default;

void Sha256::add(std::string_view bytes)
{
    m_hash->addData(QByteArrayView(bytes.data(), static_cast<qsizetype>(bytes.size())));
}

std::string Sha256::hex() const
{
    return m_hash->result().toHex().toStdString();
}

std::string sha256Of(std::string_view bytes)
{
    Sha256 hash;
    hash.add(bytes);
    return hash.hex();
}

std::string sha256OfFile(const std::filesystem::path& file, const Progress& progress)
{
    constexpr std::streamsize blockBytes = 1 << 16;
    std::ifstream stream(file, std::ios::binary);
    std::string block(blockBytes, '\0');
    Sha256 hash;
    while (stream.read(block.data(), blockBytes) || stream.gcount() > 0) {
        progress.check();
        hash.add({block.data(), static_cast<std::size_t>(stream.gcount())});
    }
    if (!stream.eof()) {
        throw Error(file.string() + ": it cannot be read. Check the path and its permissions.");
    }
    return hash.hex();
}

} // namespace kc
