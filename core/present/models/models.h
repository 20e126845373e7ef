#pragma once

#include "core/jobs/data/contents.h"
#include "core/jobs/data/overview.h"
#include "core/present/figure.h"

namespace kc {

Summary modelsAnswer(const Overview& overview);
Table modelsTable(const StoredModels& stored);
/// The features that matter most to a trained model; null stands for none.
Figure importanceFigure(const ModelInfo* model);

} // namespace kc
