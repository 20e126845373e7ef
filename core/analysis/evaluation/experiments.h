#pragma once

#include "core/domain/evaluation.h"
#include "core/models/training/trained_model.h"

namespace kc {

/// Refits every model in each fold, and scores them all on the same held-out runs. Gives nothing when the corpus cannot
/// be split that way.
std::vector<Outcome> runExperiment(const Corpus& corpus, Experiment experiment, std::span<const ModelKind> models,
                                   std::uint32_t seed, const Progress& progress = {});

/// What each model makes of each example, model by model.
std::vector<Outcome> outcomesOf(Experiment experiment, std::span<const TrainedModel> models,
                                std::span<const Example> examples);

} // namespace kc
