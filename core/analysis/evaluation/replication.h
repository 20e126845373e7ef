#pragma once

#include "core/analysis/evaluation/experiments.h"

namespace kc {

/// One of the three tests of the study's own protocol, on a corpus of its rows: every ordered pair of GPUs that share a
/// configuration is an example, and the pairs that the test does not hold out train. Unlike our experiments it leaks,
/// so it serves only to check our reading of the study.
std::vector<Outcome> replicate(const Corpus& corpus, Experiment experiment, std::span<const ModelKind> models,
                               std::uint32_t seed, const Progress& progress = {});

} // namespace kc
