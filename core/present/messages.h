#pragma once

#include "core/jobs/predict/train.h"

#include <string>

namespace kc {

// What a job did, in one sentence.

/// "Updated 3 measurements."
std::string didTo(std::string_view verb, std::size_t count, std::string_view noun);
std::string describeTraining(std::span<const ModelInfo> models);

std::string describeExport(std::size_t measurements, const std::string& file);

} // namespace kc
