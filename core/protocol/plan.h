#pragma once

#include "core/domain/launch_plan.h"

/// What passes between the workbench and kernelcast-runner. docs/benchmarking.md describes the JSON.
namespace kc::runner {

constexpr int protocolVersion = 1;
constexpr std::string_view suiteProgram = "suite";

struct TaskName {
    std::string program{};
    std::string kernel{};
    std::string params{};

    /// "saxpy n=1024".
    std::string text() const { return params.empty() ? kernel : kernel + " " + params; }
    bool operator==(const TaskName&) const = default;
};

enum class TaskKind { Suite, Plan, Calibration, Split, Race };

struct Task {
    TaskKind kind = TaskKind::Suite;
    TaskName name{};

    /// These three are for TaskKind::Plan. Kernels and variables go by their names in the PTX, and each launch's
    /// arguments are laid one after another, each aligned to its size.
    LaunchPlan plan{};
    std::vector<Probe> probes{};
    bool verify = true;

    double gpuShare = 0.5;       ///< of the rows of a TaskKind::Split
    double headStartSeconds = 0; ///< for which the CPU waits in a TaskKind::Race

    static Task calibration() { return {TaskKind::Calibration, {.kernel = "calibration"}}; }
    static Task suite(std::string kernel, std::string params)
    {
        return {TaskKind::Suite, {std::string(suiteProgram), std::move(kernel), std::move(params)}};
    }
};

struct Timing {
    int leastSamples = 10;
    double mostNoise = 0.005; ///< deviation over mean
    double seconds = 1;       ///< after which the noise is taken as it is; for cold and warm runs each
    double hangSeconds = 60;  ///< that one call to the driver may take
    bool batches = true;      ///< also time warm launches back to back
};

/// A task that is not to run on the devices of this name, or on just one of them.
struct Skip {
    std::string device{};
    std::optional<int> ordinal{};
    TaskName task{};
};

struct Plan {
    std::vector<int> devices{}; ///< none means the first of each name
    Timing timing{};
    std::vector<Task> tasks{};
    std::vector<Skip> skips{};
};

std::string formatPlan(const Plan& plan);
/// Throws a UsageError. An unknown key is one too, so that no setting is ever ignored.
Plan parsePlan(std::string_view text);

} // namespace kc::runner

template <>
struct kc::Names<kc::runner::TaskKind> {
    static constexpr auto all = std::to_array<std::string_view>({"suite", "plan", "calibration", "split", "race"});
};
