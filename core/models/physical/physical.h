#pragma once

#include "core/models/model.h"
#include "core/models/physical/estimate.h"

namespace kc {

/// Time is a timer's overhead plus a smooth maximum of the time that each resource needs. What a measured run took
/// beyond that is scaled by the causes that its counters, and the kernel's other runs, point to.
class Physical : public Model {
public:
    void fit(std::span<const Example> examples, const FitOptions& options, const Progress& progress) override;
    void save(nlohmann::json& state) const override;
    void load(const nlohmann::json& state) override;

    std::vector<Answer> answer(std::span<const Question> questions) const override;
    std::vector<Answer> explain(std::span<const Question> questions, Shap shap,
                                std::span<Prediction> predictions) const override;

protected:
    using EstimateVisitor = std::function<void(const Question&, const PhysicalInputs&, const PhysicalEstimate&)>;
    /// Estimates each question once, and shows the working to `visit`. `predictions` is empty, or has one to explain
    /// for each question.
    std::vector<Answer> estimateAll(std::span<const Question> questions, std::span<Prediction> predictions,
                                    const EstimateVisitor& visit = {}) const;

private:
    Parameters m_parameters;
};

} // namespace kc
