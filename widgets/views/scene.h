#pragma once

#include "core/jobs/job.h"
#include "core/present/selection.h"

namespace kc::ui {

/// A workspace's overview and the selection at one moment: what every view is made from. A worker gets a copy.
class Scene {
public:
    explicit Scene(Overview overview = {});

    Selection selection;

    const Overview& overview() const;
    /// The ticked GPUs.
    std::vector<Gpu> gpus() const;
    /// The GPU in focus, or null.
    const Gpu* gpu() const { return overview().catalogue.find(selection.gpu); }

    /// For the kernel in focus. Copies of a scene share what it loads.
    std::shared_ptr<const Predictor> predictor(Job& job) const;
    /// Each of the drawn kernels on each ticked GPU.
    std::vector<Prediction> predictTicked(Job& job) const;

private:
    struct Shared;
    std::shared_ptr<Shared> m_shared;
};

} // namespace kc::ui
