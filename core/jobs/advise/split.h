#pragma once

#include "core/analysis/advice/placement.h"
#include "core/base/names.h"
#include "core/base/progress.h"
#include "core/domain/model_kind.h"
#include "core/protocol/events.h"
#include "core/store/workspace.h"

namespace kc {

struct SplitRequest {
    std::string kernel{};
    std::string params{};            ///< "n=4096"; by default the suite's largest size
    std::vector<std::string> gpus{}; ///< none means all
    ModelKind model = defaultModel;
    std::optional<GigaPerSecond> linkRate{}; ///< each way, in place of the GPU's
};

/// A split or a race as it was run.
struct SplitRun : runner::Shared {
    std::optional<double> speedup{}; ///< of a split, over the better side alone
};

struct SplitAdvice {
    std::string kernel;
    std::string params{};
    CpuProfile cpu{};
    std::vector<GpuSplit> gpus{};
    std::vector<std::string> notes{};
    bool simulated = false;
    std::optional<SplitRun> run{}; ///< on the only GPU
};

enum class TrialKind { Split, Race };

template <>
struct Names<TrialKind> {
    static constexpr auto all = std::to_array<std::string_view>({"split", "race"});
};

struct SplitTrial {
    TrialKind kind = TrialKind::Split;
    std::optional<double> gpuShare{}; ///< of a split; by default the predicted best
    double headStartSeconds = 0;      ///< the GPU's, in a race
};

std::vector<std::string> divisibleKernels();

/// Whether this machine has profiled the kernel.
bool hasCpuProfile(std::string_view kernel);
/// Times the kernel's CPU version and keeps the result, in place of any earlier one.
CpuProfile renewCpuProfile(std::string_view kernel, const Progress& progress = {});

/// Profiles the CPU first if that has not been done on this machine.
SplitAdvice adviseSplit(Workspace& workspace, const SplitRequest& request, const Progress& progress = {});

/// Also runs it on this machine's CPU and GPU. Throws an AbsentError without that GPU, and an Error for a wrong result.
SplitAdvice adviseAndRun(Workspace& workspace, SplitRequest request, const SplitTrial& trial,
                         const Progress& progress = {});

} // namespace kc
