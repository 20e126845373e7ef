#pragma once

#include "core/jobs/measure/bench/bench.h"
#include "core/present/json/json.h"

namespace kc {

/// As the runner writes it.
Json toJson(const runner::Event& event);
Json devicesJson(const BenchLog& log);
Json toJson(const BenchLog& log);

} // namespace kc
