#pragma once

#include "core/protocol/events.h"
#include "kernels/runner/nvml_api.h"

namespace kc::runner {

/// Reads one GPU's sensors through NVML. What NVML or the GPU lacks is left unknown.
class Monitor {
public:
    /// NVML numbers the GPUs differently from CUDA, so they go by their place on the bus.
    explicit Monitor(const std::string& pciBusId);

    /// The clocks, and what holds them down.
    Reading clocks() const;
    /// Also power and temperature, which are slower to read.
    Reading everything() const;
    /// The clocks at their highest.
    Reading highest() const;

private:
    nvml::Handle m_device = nullptr;
};

/// "580.65.06", or nothing without NVML.
std::string driverVersion();

} // namespace kc::runner
