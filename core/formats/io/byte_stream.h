#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>

struct z_stream_s; // NOLINT(readability-identifier-naming): zlib's

namespace kc {

/// The bytes of a file or a text, a block at a time. Gzip is unpacked on the way.
class ByteStream {
public:
    /// Throws an Error if the file cannot be read or is too large.
    explicit ByteStream(const std::filesystem::path& file);
    ByteStream(std::string name, const std::string& content);
    ~ByteStream();

    /// Empty at the end. It lasts until the next call.
    std::string_view next();

    const std::string& name() const { return m_name; }
    bool packed() const { return m_inflater != nullptr; }
    /// How much has been read, from 0 to 1.
    double fraction() const;

private:
    void start();
    std::string_view readStored();
    std::string_view unpack();

    std::string m_name;
    std::unique_ptr<std::istream> m_stream;
    std::unique_ptr<z_stream_s> m_inflater;
    std::size_t m_size = 0;
    std::size_t m_read = 0;
    std::size_t m_unpackedSize = 0;
    bool m_memberEnded = false;
    std::string m_stored;
    std::string m_unpacked;
    std::string_view m_pending; ///< read from the stream and not yet passed on
};

} // namespace kc
