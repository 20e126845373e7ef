#pragma once

#include "core/formats/kernelcast/tracer_log.h"
#include "core/jobs/measure/profile/profile.h"

namespace kc {

/// One way to record a program's launches. It keeps its files in a folder that it is given.
class LaunchRecorder {
public:
    virtual ~LaunchRecorder() = default;

    /// Changes how the program is started, so that it is recorded.
    virtual void prepare(ProcessRequest& process) const = 0;
    /// Reads what has been recorded since the last call, and gives all launches so far if there are new ones.
    virtual std::optional<std::vector<Measurement>> poll(const Catalogue& /*catalogue*/) { return std::nullopt; }
    /// Why it could not record.
    virtual std::optional<TracerFault> fault() const = 0;

    /// Once the process has ended: fills in what it knows of the run, and gives a file for `import`, or nothing if no
    /// launch was recorded.
    virtual std::optional<std::filesystem::path> finish(ProfileResult& result) = 0;
};

/// Both throw an AbsentError if their tool is not installed.
std::unique_ptr<LaunchRecorder> tracingRecorder(const std::filesystem::path& folder);
std::unique_ptr<LaunchRecorder> countingRecorder(const std::filesystem::path& folder, std::optional<int> mostLaunches);

} // namespace kc
