#pragma once

#include "core/protocol/events.h"

namespace kc::runner {

/// Throws an AbsentError if there is none.
std::vector<Device> listDevices();
/// Those with the given ordinals, or with none given the first of each name. Throws an AbsentError for an unknown one.
std::vector<Device> chooseDevices(std::span<const Device> all, std::span<const int> ordinals);

} // namespace kc::runner
