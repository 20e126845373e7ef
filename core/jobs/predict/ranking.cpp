#include "core/jobs/predict/ranking.h"

namespace kc {

Prediction predictAt(const Predictor& predictor, Case subject, const Gpu& gpu, Clocks clocks)
{
    subject.gpu = gpu.name;
    if (clocks == Clocks::Base) {
        subject.conditions.clock = gpu.baseClock;
    }
    return predictor.predict(std::move(subject), gpu);
}

} // namespace kc
