#include "app/commands/advise/advise.h"

namespace kc {

void addAdviseCommand(Options& program)
{
    Options advise = program.command("advise", "Choose a variant, a launch, or how to share work with the CPU");
    advise.example("advise variant --family transpose --gpu l4");
    addVariantAdvice(advise);
    addLaunchAdvice(advise);
    addSplitAdvice(advise);
}

} // namespace kc
