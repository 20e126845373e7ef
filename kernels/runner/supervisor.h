#pragma once

#include "core/protocol/events.h"

#include <functional>

namespace kc::runner {

using EventSink = std::function<void(const Event&)>;

/// Runs a plan in worker processes, since a fault poisons its process and a hang never gives it back. After either,
/// the task is reported as failed and a new worker takes the rest. This process never loads the driver.
void supervise(const Plan& plan, const EventSink& sink);

/// For the worker: if `stopWatch` does not follow within the plan's limit and `extraSeconds`, it is killed as hung.
void startWatch(double extraSeconds);
void stopWatch();

/// Since the runner started.
double secondsNow();

} // namespace kc::runner
