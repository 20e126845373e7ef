#pragma once

#include "core/domain/model_kind.h"
#include "core/domain/prediction.h"
#include "core/jobs/measure/runner_link.h"
#include "core/store/workspace.h"

namespace kc {

struct BenchRequest {
    Launchers launchers{};
    runner::Plan plan{};
    bool resume = false; ///< leaves out what the workspace holds from a GPU of the same name
    ModelKind model = defaultModel;
    std::filesystem::path copy{}; ///< a new file for the runners' lines, which `import` reads
};

/// A GPU behind one of the launchers.
struct BenchDevice {
    std::string launcher; ///< empty for this machine
    runner::Device device;
    std::string gpu{}; ///< its name in the catalogue; empty if it is not used
    int tasks = 0;
    std::vector<runner::Reading> readings{}; ///< their times count from the start of the whole run
};

struct BenchRow {
    std::string gpu;
    runner::Result result;
    /// Of the cold time, from what the workspace held before this run.
    std::optional<Estimate> predicted{};

    /// Of the prediction, as a share of the measured time.
    std::optional<double> error() const;
};

struct BenchCalibration {
    Gpu gpu;
    Calibration rates;
    Calibration sharesOfPeak;
};

/// All that a run has brought so far.
struct BenchLog {
    std::vector<BenchDevice> devices{};
    std::vector<BenchRow> rows{};
    std::vector<BenchCalibration> calibrations{};
    std::vector<runner::Failure> failures{};
    std::vector<std::string> problems{}; ///< why a GPU or a launcher could not be used
    std::string current{};               ///< the task last started
    bool stopped = false;

    std::size_t planned() const;
    std::size_t finished() const { return rows.size() + calibrations.size() + failures.size(); }
};

/// Runs a plan, and commits each result to the workspace as it arrives. A stop therefore loses nothing, and is not
/// thrown. `watch` is called after each change. Throws an AbsentError if no GPU at all could be used.
BenchLog bench(Workspace& workspace, const BenchRequest& request, const Progress& progress = {},
               const std::function<void(const BenchLog&)>& watch = {});

} // namespace kc
