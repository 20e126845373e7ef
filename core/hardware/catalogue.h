#pragma once

#include "core/domain/gpu.h"
#include "core/domain/gpu_names.h"

#include <span>

namespace kc {

/// A set of GPUs that can be found by name. References into it last until the next `put`.
class Catalogue {
public:
    /// The GPUs of data/gpus.json.
    static const Catalogue& builtIn();

    std::span<const Gpu> gpus() const { return m_gpus; }

    /// The GPU with this name or alias, ignoring case, punctuation, word order and brand words; else null.
    const Gpu* find(std::string_view name) const;
    /// Also takes a part of a name that fits one GPU alone. Throws an Error that lists the candidates.
    const Gpu& resolve(std::string_view typed) const;

    /// Adds a GPU, or replaces the one of that name.
    void put(Gpu gpu);
    /// Attaches a calibration to its GPU, unless its bandwidth is implausible.
    void calibrate(const Calibration& calibration);
    /// Leaves only the datasheet of that GPU.
    void forgetCalibration(std::string_view name);

private:
    Gpu* named(std::string_view exactName);
    std::pair<NameFit, std::vector<const Gpu*>> bestFits(std::string_view typed) const;

    std::vector<Gpu> m_gpus;
    std::vector<std::vector<NameWords>> m_words; ///< of each GPU's name and aliases
};

/// A streaming benchmark that reaches less than this share of the peak bandwidth measured something else.
constexpr double leastPlausibleBandwidthShare = 0.6;

bool isPlausible(const Calibration& calibration, const Gpu& gpu);

} // namespace kc
