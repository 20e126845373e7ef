#include "core/present/advice/choice.h"

#include <fmt/core.h>

namespace kc {

std::string describeBasis(const Choice& choice)
{
    return choice.best() ? fmt::format("{}{}", choice.basis(), choice.tooClose() ? ", too close to call" : "")
                         : choice.reason;
}

std::string describeVerdict(const Choice& choice)
{
    if (!choice.best()) {
        return "No candidate has a time";
    }
    const std::string& best = choice.best()->name;
    if (!choice.margin) {
        return best + " is the only candidate with a time";
    }
    const std::string& second = choice.ranking[1].name;
    const std::string_view basis = choice.measured ? "measured" : "predicted, not measured";
    if (choice.tooClose()) {
        return fmt::format("Too close to call: {} leads {} by {:.0f}% ({})", best, second, 100 * *choice.margin, basis);
    }
    return fmt::format("{} {} {:.2f}× as fast as {} ({})", best, choice.measured ? "is" : "should be",
                       1 + *choice.margin, second, basis);
}

} // namespace kc
