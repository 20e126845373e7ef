#include "core/system/temporary_folder.h"

#include "core/base/error.h"

#include <cstdlib>

namespace kc {

TemporaryFolder::TemporaryFolder()
{
    std::error_code missing;
    std::string pattern = std::filesystem::temp_directory_path(missing) / "kernelcast-XXXXXX";
    if (missing || mkdtemp(pattern.data()) == nullptr) {
        throw Error(pattern + ": a temporary folder cannot be made. Set TMPDIR to a folder that you can write to.");
    }
    m_path = std::filesystem::absolute(pattern);
}

TemporaryFolder::~TemporaryFolder()
{
    if (std::error_code ignored; !m_kept) {
        std::filesystem::remove_all(m_path, ignored);
    }
}

} // namespace kc
