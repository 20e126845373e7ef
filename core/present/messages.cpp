#include "core/present/messages.h"

#include "core/present/value.h"

#include <fmt/core.h>

namespace kc {

std::string didTo(std::string_view verb, std::size_t count, std::string_view noun)
{
    return fmt::format("{} {}.", verb, countOfThings(count, noun));
}

std::string describeTraining(std::span<const ModelInfo> models)
{
    return fmt::format("Trained {} on {}.", countOfThings(models.size(), "model"),
                       countOfThings(models.front().rows, "row"));
}

std::string describeExport(std::size_t measurements, const std::string& file)
{
    return fmt::format("Wrote {} to {}.", countOfThings(measurements, "measurement"), file);
}

} // namespace kc
