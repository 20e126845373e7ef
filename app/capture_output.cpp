#include "app/capture_output.h"

#include "app/measurement_json.h"
#include "app/program_output.h"
#include "core/base/text.h"
#include "core/domain/gpu_names.h"
#include "core/domain/kernel_names.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kc {
namespace {

std::string shapeCell(const std::optional<Dim3>& shape)
{
    return shape ? formatDim3(*shape) : "";
}

std::string figureCell(std::optional<double> figure)
{
    return figure ? fmt::format("{:.{}f}", *figure, *figure < 100 ? 2 : 0) : "";
}

std::string progressOf(const Capture& capture)
{
    std::vector<std::string> gpus;
    std::ranges::transform(capture.gpus, std::back_inserter(gpus), shortGpuName);
    return fmt::format("{} {}, {} measured on {}", formatNumber(capture.launches),
                       capture.launches == 1 ? "launch" : "launches", formatTime(capture.time), join(gpus, " and "));
}

std::string tickerLine(const CapturedKernel& kernel)
{
    const Measurement& mean = kernel.mean;
    return fmt::format("{}<<<{}, {}>>> {} × {}, {:.1f}%", shortKernelName(mean.kernel.name),
                       shapeCell(mean.launch.grid), shapeCell(mean.launch.block), formatNumber(*mean.launches),
                       formatTime(mean.time), 100 * kernel.share);
}

Json capturedKernelJson(const CapturedKernel& kernel)
{
    const Throughput& rates = kernel.throughput;
    Json object = toJson(static_cast<const Case&>(kernel.mean));
    object.update({{"launches", static_cast<std::int64_t>(*kernel.mean.launches)},
                   {"time_us", kernel.mean.time},
                   {"std_us", knownOrNull(kernel.mean.deviation)},
                   {"total_us", kernel.total},
                   {"share", kernel.share},
                   {"flops_per_byte", knownOrNull(rates.intensity)},
                   {"gflops", knownOrNull(rates.flops)},
                   {"gbps", knownOrNull(rates.bandwidth)},
                   {"roof_share", knownOrNull(rates.roofShare)}});
    return object;
}

Json captureJson(const ProfileResult& result, const Projection& projection)
{
    const Capture& capture = result.capture;
    Json kernels = Json::array();
    std::ranges::transform(capture.kernels, std::back_inserter(kernels), capturedKernelJson);
    std::vector<std::string> warnings = result.gaps;
    warnings.insert(warnings.end(), projection.warnings.begin(), projection.warnings.end());
    return {{"program", capture.program}, {"status", result.status},
            {"stopped", result.stopped},  {"processes", capture.processes ? Json(*capture.processes) : Json()},
            {"gpus", capture.gpus},       {"launches", static_cast<std::int64_t>(capture.launches)},
            {"dropped", capture.dropped}, {"measured_us", capture.time},
            {"kernels", kernels},         {"totals", totalsJson(projection)},
            {"warnings", warnings}};
}

void printCapturedKernels(const Capture& capture)
{
    constexpr std::size_t mostShown = 20;
    const bool placed =
        std::ranges::any_of(capture.kernels, [](const auto& one) { return one.throughput.roofShare.has_value(); });
    std::vector<std::string> headings{"Kernel", ">Grid", ">Block", ">Launches", ">Each", ">Total", ">Share"};
    headings.emplace_back(capture.gpus.size() > 1 ? "GPU" : "");
    if (placed) {
        headings.insert(headings.end(), {">FLOP/byte", ">GFLOP/s", ">GB/s", ">Of its roof"});
    }
    TextTable table(headings);
    for (const CapturedKernel& kernel : std::span(capture.kernels).first(std::min(capture.kernels.size(), mostShown))) {
        const Measurement& mean = kernel.mean;
        const Throughput& rates = kernel.throughput;
        table.add({shortKernelName(mean.kernel.name), shapeCell(mean.launch.grid), shapeCell(mean.launch.block),
                   formatNumber(*mean.launches), formatTime(mean.time), formatTime(kernel.total),
                   fmt::format("{:.1f}%", 100 * kernel.share), capture.gpus.size() > 1 ? shortGpuName(mean.gpu) : "",
                   figureCell(rates.intensity), figureCell(rates.flops), figureCell(rates.bandwidth),
                   rates.roofShare ? fmt::format("{:.0f}%", 100 * *rates.roofShare) : ""});
    }
    table.print();
    if (capture.kernels.size() > mostShown) {
        printLine(fmt::format("and {} more; --json lists them.", capture.kernels.size() - mostShown));
    }
}

} // namespace

void CaptureTicker::operator()(const Capture& soFar)
{
    constexpr std::chrono::seconds pause(5);
    for (const CapturedKernel& kernel : soFar.kernels) {
        if (m_told.insert(kernel.mean.kernel.name).second) {
            printMessage("kernelcast: " + tickerLine(kernel));
        }
    }
    if (const auto now = std::chrono::steady_clock::now(); now - m_lastSummary >= pause) {
        m_lastSummary = now;
        printMessage(fmt::format("kernelcast: {}; most in {}", progressOf(soFar), tickerLine(soFar.kernels.front())));
    }
}

void showCapture(const ProfileResult& result, const Projection& projection, bool json)
{
    if (json) {
        printJson(captureJson(result, projection));
        return;
    }
    printLine(fmt::format("\nSaved as {}: {}{}\n", result.capture.program, progressOf(result.capture),
                          result.stopped       ? ", until it was stopped"
                          : result.status != 0 ? fmt::format("; it ended with status {}", result.status)
                                               : ""));
    printCapturedKernels(result.capture);
    printLine();
    printTotals(projection);
}

} // namespace kc
