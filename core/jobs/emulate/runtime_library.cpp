#include "core/jobs/emulate/runtime_library.h"

#include "core/base/error.h"
#include "core/system/programs.h"

#include <fmt/core.h>

#include <cstdlib>

namespace kc {
namespace {

/// NAME=FIRST, before what it holds now.
std::string prepended(const char* name, const std::string& first)
{
    const char* const rest = std::getenv(name);
    return rest == nullptr || *rest == '\0' ? fmt::format("{}={}", name, first)
                                            : fmt::format("{}={}:{}", name, first, rest);
}

} // namespace

void useRuntimeLibrary(ProcessRequest& process, const std::filesystem::path& folder)
{
    const std::optional<std::filesystem::path> library = findCompanion("libkernelcast-emulator.so");
    if (!library) {
        throw AbsentError(
            "libkernelcast-emulator.so is not beside this program: it is built only where the CUDA Toolkit's "
            "headers are. Install the CUDA Toolkit 12 or 13 (no GPU is needed), and build Kernelcast again.");
    }
    if (folder.string().find_first_of(" :;") != std::string::npos) {
        throw Error(folder.string() +
                    ": the loader cannot use a folder with a blank or a colon in its path. Set TMPDIR to another.");
    }
    std::filesystem::create_directory(folder);
    for (const char* const name :
         {"libcudart.so", "libcudart.so.12", "libcudart.so.13", "libcuda.so", "libcuda.so.1"}) {
        std::filesystem::create_symlink(std::filesystem::absolute(*library), folder / name);
    }
    // Preloading also overrules a path that is written into the program.
    process.environment = {prepended("LD_PRELOAD", folder / "libcudart.so"), prepended("LD_LIBRARY_PATH", folder)};
    // A program built with AddressSanitizer refuses any library that is preloaded, lest it hide malloc. Ours does not.
    process.environment.push_back(prepended("ASAN_OPTIONS", "verify_asan_link_order=0"));
    // Programs fill gigabytes on the host, which takes a fraction of the time in large pages.
    process.environment.push_back(prepended("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"));
}

} // namespace kc
