#include "core/jobs/predict/sizes.h"

#include "core/analysis/advice/size_sweep.h"

namespace kc {

SizeCurves predictSizes(const Predictor& predictor, Case subject, std::span<const Gpu> gpus, Clocks clocks,
                        const Progress& progress)
{
    constexpr std::size_t mostSizes = 32;
    const std::vector<std::string> known = predictor.knownParams(subject.kernel);
    if (known.size() < 2) {
        return {};
    }
    const SizeSweep sweep = chooseSizeSweep(known, subject.params.empty() ? known.back() : subject.params, mostSizes);
    SizeCurves curves{sweep.parameter};
    for (const Gpu& gpu : gpus) {
        for (std::size_t i = 0; i < sweep.params.size(); ++i) {
            progress.check();
            subject.params = sweep.params[i];
            Prediction prediction = predictAt(predictor, subject, gpu, clocks);
            if (const double size = sweep.parameter.empty() ? prediction.subject.work.size() : sweep.values[i];
                size > 0) {
                curves.points.push_back({size, std::move(prediction)});
            }
        }
    }
    return curves;
}

} // namespace kc
