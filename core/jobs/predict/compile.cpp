#include "core/jobs/predict/compile.h"

#include "core/formats/formats.h"
#include "core/source/cache.h"

namespace kc {
namespace {

constexpr std::size_t largestSource = std::size_t{256} << 20;

/// Takes only what a ptxas log holds.
struct RegisterSink : Sink {
    std::string identify(const DeviceFacts& device) override { return device.name; }
    void add(Measurement /*row*/) override {}
    void calibrate(Calibration /*calibration*/) override {}
    void describe(const DeviceFacts& /*device*/) override {}
    void defineGpus(std::string_view /*json*/) override {}
    void compiled(KernelResources kernel) override
    {
        found.registers[kernel.kernel][kernel.capability] = kernel.registers;
    }

    Assembled found;
};

} // namespace

std::string readSource(const std::filesystem::path& file)
{
    return Input(file).rest(largestSource);
}

CompiledFile compileToPtx(const SourceFile& source, const Progress& progress)
{
    return runNvccCached(source, readSource(source.path), progress);
}

Assembled assemble(const std::string& ptx, const std::string& kernel, std::span<const int> capabilities,
                   const Progress& progress)
{
    RegisterSink sink;
    for (const auto& [capability, text] : runPtxas(ptx, kernel, capabilities, progress)) {
        Input log("ptxas", text);
        formats::ptxasLog.read(log, {}, sink);
        if (text.find(" 0 bytes spill stores") == std::string::npos) {
            sink.found.spillingOn.push_back(capability);
        }
    }
    return sink.found;
}

} // namespace kc
