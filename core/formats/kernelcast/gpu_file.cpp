#include "core/formats/formats.h"
#include "core/formats/io/json_items.h"
#include "core/formats/io/limits.h"

namespace kc {
namespace {

bool startsGpuFile(std::string_view start)
{
    return startsJson(start) && (start.find(R"("name")") != std::string_view::npos ||
                                 start.find(R"("device_name")") != std::string_view::npos);
}

void readGpuFile(Input& input, const ReadOptions& /*options*/, Sink& sink)
{
    sink.defineGpus(input.rest(limits::documentBytes));
}

} // namespace

const Format formats::gpuJson{
    .name = "GPU description", .knowsStart = startsGpuFile, .read = readGpuFile, .lastResort = true};

} // namespace kc
