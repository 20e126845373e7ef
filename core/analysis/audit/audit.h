#pragma once

#include "core/analysis/audit/groups.h"
#include "core/hardware/catalogue.h"

#include <map>
#include <unordered_map>

namespace kc {

/// Finds suspect measurements and calibrations. It keeps a few words of each row, so millions can stream through it.
class Auditor {
public:
    /// The catalogue must outlive the auditor, and hold the GPU of every row.
    explicit Auditor(const Catalogue& catalogue);

    void add(const Calibration& calibration);
    void add(const Measurement& row);
    /// Applies the rules that compare rows, and gives every finding.
    std::vector<Finding> finish();

private:
    const Gpu& gpuNamed(const std::string& name);

    const Catalogue& m_catalogue;
    std::unordered_map<std::string, const Gpu*> m_gpus;
    std::map<KernelId, std::uint32_t> m_kernels;
    std::vector<AuditedRun> m_runs;
    std::vector<Finding> m_findings;
};

} // namespace kc
