#pragma once

#include "core/analysis/timeline/capture.h"
#include "core/base/error.h"
#include "core/store/workspace.h"
#include "core/system/process.h"

namespace kc {

struct ProfileRequest {
    /// The program and its arguments. No shell sees them.
    std::vector<std::string> command{};
    std::filesystem::path folder{}; ///< to run it in
    /// Its name in the workspace; by default that of its file, with a number if that is taken.
    std::string program{};
    /// Has Nsight Compute count each launch's work. That is far slower, and its launches arrive only at the end.
    bool counters = false;
    std::optional<int> mostCounted{}; ///< launches
    Streams streams = Streams::Merged;
    /// Both are called on the job's thread: with the program's output if it is collected, and as launches arrive.
    std::function<void(const std::string& text)> onOutput{};
    std::function<void(Capture soFar)> onCapture{};
};

struct ProfileResult {
    Capture capture{};
    int status = 0; ///< the program's; 128 and the number of the signal if one ended it
    bool stopped = false;
    std::vector<std::string> gaps{}; ///< what the capture lacks, and why; each was also a warning
};

/// The program ran, and no launch was recorded.
class EmptyCaptureError : public Error {
public:
    EmptyCaptureError(const std::string& message, int programStatus) : Error(message), status(programStatus) {}

    int status;
};

/// Runs a CUDA program, and saves its launches in the workspace. A stop ends the program and, like a crash, keeps what
/// had arrived. Where nothing did it throws: Cancelled, an AbsentError, or else an EmptyCaptureError.
ProfileResult profileProgram(Workspace& workspace, const ProfileRequest& request, const Progress& progress = {});

} // namespace kc
