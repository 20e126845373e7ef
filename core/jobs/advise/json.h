#pragma once

#include <nlohmann/json_fwd.hpp>

namespace kc {

struct LaunchAdvice;
struct SplitAdvice;
struct VariantAdvice;

/// docs/advice.md lists the fields.
nlohmann::ordered_json toJson(const VariantAdvice& advice);
nlohmann::ordered_json toJson(const LaunchAdvice& advice);
nlohmann::ordered_json toJson(const SplitAdvice& advice);

/// The text of a file that seeds an autotuner.
std::string shortlistJson(const LaunchAdvice& advice);

} // namespace kc
