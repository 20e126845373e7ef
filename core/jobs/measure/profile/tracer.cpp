// Records through our CUPTI library, which the driver loads into every process that starts CUDA.

#include "core/jobs/measure/profile/recorder.h"
#include "core/system/programs.h"

#include <fstream>

namespace kc {
namespace {

class TracingRecorder : public LaunchRecorder {
public:
    TracingRecorder(std::filesystem::path library, const std::filesystem::path& folder)
        : m_library(std::move(library)), m_folder(folder / "processes")
    {
        std::filesystem::create_directory(m_folder);
    }

    void prepare(ProcessRequest& process) const override
    {
        process.environment = {"CUDA_INJECTION64_PATH=" + m_library.string(),
                               "KERNELCAST_TRACE_DIR=" + m_folder.string()};
    }

    std::optional<std::vector<Measurement>> poll(const Catalogue& catalogue) override
    {
        if (!readOn() || m_log.empty()) {
            return std::nullopt;
        }
        return m_log.rows([&](const DeviceFacts& device) {
            const Gpu* const gpu = catalogue.find(device.name);
            return gpu ? gpu->name : device.name.empty() ? "an unnamed GPU" : device.name;
        });
    }

    std::optional<TracerFault> fault() const override
    {
        return m_log.faults().empty() ? std::nullopt : std::optional(m_log.faults().front());
    }

    std::optional<std::filesystem::path> finish(ProfileResult& result) override
    {
        readOn();
        result.capture.processes = m_log.processes();
        result.capture.dropped = m_log.dropped();
        if (m_log.empty()) {
            result.gaps = m_log.gaps();
            return std::nullopt;
        }
        std::filesystem::path joined = m_folder.parent_path() / "all.trace";
        std::ofstream out(joined, std::ios::binary);
        for (const auto& [file, offset] : m_offsets) {
            out << std::ifstream(file, std::ios::binary).rdbuf();
        }
        if (!out.flush()) {
            throw Error(joined.string() + " cannot be written. Free some space there, or set TMPDIR.");
        }
        return joined;
    }

private:
    /// Takes the lines that are complete by now; false if there are no new ones.
    bool readOn()
    {
        bool grown = false;
        std::error_code ignored;
        for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(m_folder, ignored)) {
            const std::uintmax_t size = entry.file_size(ignored);
            if (ignored || size == 0) {
                continue;
            }
            std::uintmax_t& offset = m_offsets[entry.path()];
            if (offset < size) {
                std::ifstream in(entry.path(), std::ios::binary);
                in.seekg(static_cast<std::streamoff>(offset));
                for (std::string line; offset < size && std::getline(in, line) && !in.eof(); grown = true) {
                    m_log.take(entry.path(), line);
                    offset += line.size() + 1;
                }
            }
        }
        return grown;
    }

    std::filesystem::path m_library;
    std::filesystem::path m_folder;
    std::map<std::filesystem::path, std::uintmax_t> m_offsets;
    TracerLog m_log;
};

} // namespace

std::unique_ptr<LaunchRecorder> tracingRecorder(const std::filesystem::path& folder)
{
    const std::optional<std::filesystem::path> library = findCompanion("libkernelcast-tracer.so");
    if (!library) {
        throw AbsentError("libkernelcast-tracer.so is not beside this program: it is built only where CUPTI's headers "
                          "are. Install the CUDA Toolkit 12 or 13, and build Kernelcast again.");
    }
    return std::make_unique<TracingRecorder>(std::filesystem::absolute(*library), folder);
}

} // namespace kc
