#pragma once

#include "core/formats/sink.h"
#include "core/hardware/catalogue.h"
#include "core/store/workspace.h"

#include <span>

namespace kc {

/// Gives measurements that lack registers those that the compiler reported for their kernel and GPU. A `program`
/// restricts it to that one's. Gives the number of measurements completed.
std::size_t applyResources(Workspace& workspace, const Catalogue& catalogue, std::span<const KernelResources> compiled,
                           const std::string& program);

} // namespace kc
