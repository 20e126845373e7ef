#pragma once

#include "core/base/progress.h"
#include "core/protocol/events.h"

namespace kc {

/// Where a plan runs.
struct Launchers {
    /// Each is a command that the runner's path is added to, such as "ssh host" or "srun --gres=gpu:1". Quotes group
    /// words, and no shell sees it. One that ends in a path to kernelcast-runner is complete. None means this machine.
    std::vector<std::string> commands{};
    /// The runner's path behind them. By default it is where ours is, which suits a shared file system.
    std::string runner{};
};

/// `launcher` is an index into the commands.
using RunnerSink = std::function<void(std::size_t launcher, const runner::Event& event)>;

/// Runs the plan behind every launcher at once, and passes on events as they come, on the caller's thread.
/// If a runner is killed or its line is cut, its case is a Failure and a new one takes the rest; a launcher that gets
/// nowhere ends with Unusable. Throws an AbsentError if this build has no runner, and Cancelled on a stop.
void runOnGpus(const Launchers& launchers, const runner::Plan& plan, const RunnerSink& sink,
               const Progress& progress = {});

} // namespace kc
