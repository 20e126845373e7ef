#pragma once

#include "core/formats/sink.h"
#include "core/protocol/events.h"

namespace kc {

DeviceFacts factsOf(const runner::Device& device);

/// Gives the sink what one of the runner's events holds: a result's cold and warm rows, a calibration, or a GPU.
/// `source` names where it came from.
void deliver(const runner::Event& event, const std::string& source, Sink& sink);

} // namespace kc
