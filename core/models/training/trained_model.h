#pragma once

#include "core/models/training/reliability.h"

#include <set>

namespace kc {

/// Examples to fit on, and others to be tested on.
struct ValidationFold {
    std::vector<Example> training;
    std::vector<Example> test;
};

/// All that training needs. Several models can be trained from one.
struct TrainingPlan {
    std::vector<Example> examples;
    /// Each is built when it is needed, so that few are in memory at once.
    std::vector<std::function<ValidationFold(const Progress&)>> validationFolds;

    /// Its folds are an inner cross-validation: held-out GPUs, and held-out kernels asked about in every way.
    static TrainingPlan of(const Runs& runs, std::uint32_t seed, const Progress& progress);
};

/// A fitted model with what cross-validation found of its reliability. Copies share it.
class TrainedModel {
public:
    /// A model with nothing fitted: priors, and default intervals.
    explicit TrainedModel(ModelKind kind);
    static std::vector<TrainedModel> train(std::span<const ModelKind> kinds, const TrainingPlan& plan,
                                           std::uint32_t seed, const Progress& progress);

    std::string save() const;
    /// Throws an Error when the bytes are not a model of that kind.
    static TrainedModel load(ModelKind kind, std::string_view bytes);

    ModelKind kind() const { return m_kind; }
    const Model& model() const { return *m_model; }
    const Reliability& reliabilityOn(const Question& question) const;

    struct Verdict {
        std::optional<Estimate> estimate{};
        std::string reason{};
    };
    /// It does not ask whether the kernel can run at all: see `obstacleTo`.
    std::vector<Verdict> estimate(std::span<const Question> questions) const;
    Verdict verdictOn(const Question& question, const Answer& answer) const;

private:
    ModelKind m_kind;
    std::shared_ptr<Model> m_model;
    std::set<std::string> m_gpus; ///< those that it was trained on
    Per<QuestionKind, Reliability> m_reliability{};
};

} // namespace kc
