#pragma once

#include "core/jobs/measure/profile/profile.h"
#include "core/present/selection.h"
#include "core/present/table.h"

namespace kc {

/// How far a profiled program has got.
struct LiveRun {
    enum class Stage { None, Running, Saved, Unsaved };

    Stage stage = Stage::None;
    bool counters = false;
    std::shared_ptr<const Capture> capture{}; ///< null until a launch arrives
    int status = 0;
    bool stopped = false;
};

/// These two take the same short time however many launches there are.
Summary liveAnswer(const LiveRun& run);
Table liveKernels(const LiveRun& run, const Selection& selection = {});

/// "10 launches took 1.20 ms on T4".
std::string describe(const Capture& capture);
/// "scale<<<4096, 256>>> 3 × 12.0 µs, 40.0%".
std::string describe(const CapturedKernel& kernel);
/// "Saved as app: 10 launches took 1.20 ms on T4, until it was stopped."
std::string describe(const ProfileResult& result);

} // namespace kc
