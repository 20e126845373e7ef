#include "core/formats/io/byte_stream.h"

#include "core/base/error.h"
#include "core/domain/units.h"
#include "core/formats/io/limits.h"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

#include <fstream>
#include <sstream>
#include <utility>

namespace kc {
namespace {

constexpr std::size_t blockBytes = std::size_t{64} * 1024;
constexpr std::string_view gzipMagic = "\x1f\x8b";

Error tooLarge(const std::string& name)
{
    return Error{fmt::format("{}: it holds more than the limit of {}. Profile a shorter run, or split the file.", name,
                             formatBytes(limits::fileBytes))};
}

} // namespace

ByteStream::ByteStream(const std::filesystem::path& file) : m_name(file.string())
{
    if (std::error_code ignored; std::filesystem::is_directory(file, ignored)) {
        throw Error(m_name + ": it is a folder. Name the files in it.");
    }
    m_stream = std::make_unique<std::ifstream>(file, std::ios::binary);
    if (!*m_stream) {
        throw Error(fmt::format("{}: it cannot be opened: {}. Check the path and its permissions.", m_name,
                                std::generic_category().message(errno)));
    }
    std::error_code sizeUnknown;
    const std::size_t size = std::filesystem::file_size(file, sizeUnknown);
    m_size = sizeUnknown ? 0 : size;
    start();
}

ByteStream::ByteStream(std::string name, const std::string& content)
    : m_name(std::move(name)), m_stream(std::make_unique<std::istringstream>(content)), m_size(content.size())
{
    start();
}

ByteStream::~ByteStream()
{
    if (m_inflater) {
        inflateEnd(m_inflater.get());
    }
}

void ByteStream::start()
{
    m_stored.resize(blockBytes);
    m_pending = readStored();
    if (m_pending.starts_with(gzipMagic)) {
        constexpr int gzipWindow = MAX_WBITS + 16;
        m_unpacked.resize(blockBytes);
        m_inflater = std::make_unique<z_stream>();
        if (inflateInit2(m_inflater.get(), gzipWindow) != Z_OK) {
            throw std::bad_alloc();
        }
    }
}

std::string_view ByteStream::readStored()
{
    m_stream->read(m_stored.data(), blockBytes);
    if (m_stream->bad()) {
        throw Error(m_name + ": reading it failed. Check the disk that holds it.");
    }
    const auto count = static_cast<std::size_t>(m_stream->gcount());
    m_read += count;
    if (std::max(m_size, m_read) > limits::fileBytes) {
        throw tooLarge(m_name);
    }
    return {m_stored.data(), count};
}

std::string_view ByteStream::unpack()
{
    z_stream& zlib = *m_inflater;
    zlib.next_out = reinterpret_cast<Bytef*>(m_unpacked.data());
    zlib.avail_out = blockBytes;
    while (zlib.avail_out > 0) {
        m_pending = m_pending.empty() ? readStored() : m_pending;
        if (m_memberEnded) {
            // Joined gzip files are one; padding after the last is ignored, as gzip itself does.
            if (!m_pending.starts_with(gzipMagic.front())) {
                break;
            }
            inflateReset(&zlib);
        }
        zlib.next_in = reinterpret_cast<const Bytef*>(m_pending.data());
        zlib.avail_in = static_cast<uInt>(m_pending.size());
        const int status = inflate(&zlib, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) {
            throw Error(fmt::format("{}: its gzip data is {}. Copy or download it again.", m_name,
                                    status == Z_BUF_ERROR ? "cut short" : "damaged"));
        }
        m_pending.remove_prefix(m_pending.size() - zlib.avail_in);
        m_memberEnded = status == Z_STREAM_END;
    }
    return {m_unpacked.data(), blockBytes - zlib.avail_out};
}

std::string_view ByteStream::next()
{
    if (!m_inflater) {
        return m_pending.empty() ? readStored() : std::exchange(m_pending, {});
    }
    const std::string_view block = unpack();
    m_unpackedSize += block.size();
    if (m_unpackedSize > limits::fileBytes) {
        throw tooLarge(m_name);
    }
    if (m_unpackedSize > std::max(limits::documentBytes, limits::unpackingRatio * m_read)) {
        throw Error(fmt::format("{}: it unpacks to over {} times its size, which no profile does. If you trust it, "
                                "unpack it with gunzip first.",
                                m_name, limits::unpackingRatio));
    }
    return block;
}

double ByteStream::fraction() const
{
    return m_size == 0 ? 0.0 : static_cast<double>(m_read) / static_cast<double>(m_size);
}

} // namespace kc
