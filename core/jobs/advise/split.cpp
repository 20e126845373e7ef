#include "core/jobs/advise/split.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/jobs/data/suite.h"
#include "core/jobs/measure/cpu_profile.h"
#include "core/jobs/predict/predict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

double sideOf(const cpu::Divisible& kernel, std::string_view params)
{
    return static_cast<double>(cpu::divisionOf(kernel, params).n);
}

Offload offloadOf(const cpu::Division& division, double granule)
{
    const auto bytes = [](cpu::Index elements) { return static_cast<Bytes>(elements) * sizeof(float); };
    const auto& [first, second] = division.inputs;
    return {.flops = division.flops(),
            .rows = static_cast<double>(division.rows),
            .granule = granule,
            .sentAlways = bytes(first.shared + second.shared),
            .sentPerRow = bytes(first.perRow + second.perRow),
            .returnedPerRow = bytes(division.output.perRow),
            .copies = static_cast<double>(division.inputs.size() + 1)};
}

class Splitter {
public:
    Splitter(Workspace& workspace, const cpu::Divisible& kernel, ModelKind model)
        : m_kernel(kernel), m_id{std::string(suiteProgram), std::string(kernel.name)},
          m_predictor(workspace, model, std::array{m_id}),
          m_traced(*std::ranges::find(suiteKernels(), m_id, &TracedKernel::id))
    {
    }

    const std::string& largestSize() const { return m_traced.sizes.back().params; }
    std::string paramsAt(double n) const
    {
        const cpu::Division division = cpu::divisionOf(m_kernel, n);
        return m_kernel.params(division.n, division.rows);
    }

    /// The host waits for the launch, as it does between events. The inputs have just been copied in.
    SplitCase caseAt(double n, const Gpu& gpu) const
    {
        const Dim3& block = *m_traced.sizes.back().launches.front().launch.block;
        const auto granule = static_cast<double>(m_kernel.dimensions == 1 ? block.x : block.y);
        const Case subject{.kernel = m_id, .params = paramsAt(n), .conditions = {.timer = Timer::Events}};
        return {offloadOf(cpu::divisionOf(m_kernel, n), granule), m_predictor.predict(subject, gpu)};
    }

private:
    const cpu::Divisible& m_kernel;
    KernelId m_id;
    Predictor m_predictor;
    const TracedKernel& m_traced;
};

} // namespace

std::vector<std::string> divisibleKernels()
{
    std::vector<std::string> names;
    for (const cpu::Divisible& kernel : cpu::divisibles()) {
        names.emplace_back(kernel.name);
    }
    return names;
}

bool hasCpuProfile(std::string_view kernel)
{
    return storedCpuProfile(cpu::divisibleNamed(kernel)).has_value();
}

CpuProfile renewCpuProfile(std::string_view kernel, const Progress& progress)
{
    CpuProfile profile = profileCpu(cpu::divisibleNamed(kernel), progress);
    storeCpuProfile(cpu::divisibleNamed(kernel), profile, progress);
    return profile;
}

SplitAdvice adviseSplit(Workspace& workspace, const SplitRequest& request, const Progress& progress)
{
    if (request.linkRate && *request.linkRate <= 0) {
        throw UsageError("The link's rate must be above 0 GB/s.");
    }
    const cpu::Divisible& kernel = cpu::divisibleNamed(request.kernel);
    const std::vector<Gpu> gpus = resolveGpus(workspace, request.gpus);
    const Splitter splitter(workspace, kernel, request.model);
    const double n = sideOf(kernel, trim(request.params).empty() ? splitter.largestSize() : request.params);
    const std::optional<CpuProfile> stored = storedCpuProfile(kernel);
    SplitAdvice advice{std::string(kernel.name), splitter.paramsAt(n),
                       stored ? *stored : renewCpuProfile(kernel.name, progress.part("Profiling the CPU", 0, 2))};
    const SplitSizes sizes{n, profiledSizes(kernel).front(), std::max(n, sideOf(kernel, splitter.largestSize()))};
    for (const Gpu& gpu : gpus) {
        progress.between(stored ? 0 : 0.5, 1).part("Predicting", advice.gpus.size(), gpus.size());
        HostLink link = linkOf(gpu);
        if (request.linkRate) {
            link = {*request.linkRate, *request.linkRate, link.latency, "as given, not measured"};
        }
        advice.gpus.push_back(
            splitOn(gpu.name, link, advice.cpu, sizes, [&](double size) { return splitter.caseAt(size, gpu); }));
    }
    if (cpu::divisionOf(kernel, n).flops() > advice.cpu.points.back().flops) {
        advice.notes.emplace_back("The CPU's time is extrapolated at the rate of its largest profiled size.");
    }
    advice.simulated = splitter.caseAt(n, gpus.front()).onGpu.simulated;
    if (advice.simulated) {
        advice.notes.emplace_back("The GPU's times rest on simulated runs, not on measured ones.");
    }
    return advice;
}

} // namespace kc
