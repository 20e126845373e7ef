#include "core/analysis/advice/size_sweep.h"
#include "widgets/views/predict_view.h"

#include <fmt/core.h>

namespace kc::ui {
namespace {

constexpr std::size_t mostSizes = 32;

void addSizeMarks(Figure& figure, const Prediction& prediction, double size, Shape predicted, const Scene& scene)
{
    const Ink ink = scene.selection.inkOf(prediction.subject.gpu);
    const std::string gpu = shortGpuName(prediction.subject.gpu);
    const auto add = [&](std::string_view kind, Shape shape, Microseconds time) {
        figure.seriesFor(fmt::format("{}, {}", gpu, kind), shape, ink)
            .marks.push_back({size, time, "",
                              fmt::format("{}\n{}\n{} {}", gpu, prediction.subject.params, formatTime(time), kind),
                              targetOf(prediction.subject)});
    };
    if (prediction.estimate) {
        add("predicted", predicted, prediction.estimate->time);
    }
    if (const std::optional<OwnRun> run = ownRun(prediction)) {
        add(nameOf(run->kind), Shape::Dots, run->time);
    }
}

} // namespace

Figure sizeFigure(const Scene& scene, Job& job)
{
    const Selection& selection = scene.selection;
    Figure figure{.title = "Time against problem size",
                  .whenEmpty = "This needs a ticked GPU, and a kernel that is known at two sizes or more.",
                  .simulated = scene.simulated({selection.kernel}),
                  .y = {.label = "Time", .unit = Unit::Time, .logarithmic = true}};
    const std::shared_ptr<const Predictor> predictor = scene.predictor(job);
    const std::vector<std::string> known = predictor->knownParams(selection.kernel);
    if (known.size() < 2) {
        return figure;
    }

    const SizeSweep sweep =
        chooseSizeSweep(known, selection.params.empty() ? known.back() : selection.params, mostSizes);
    const bool byWork = sweep.parameter.empty();
    const Shape predicted = byWork ? Shape::Rings : Shape::Line;
    figure.x = {.label = byWork ? "Work (FLOPs + bytes)" : "Parameter " + sweep.parameter, .logarithmic = true};
    Case subject = selection.subject(selection.kernel);
    for (const Gpu& gpu : scene.gpus()) {
        for (std::size_t i = 0; i < sweep.params.size(); ++i) {
            job.progress().check();
            subject.params = sweep.params[i];
            const Prediction prediction = predictAt(*predictor, subject, gpu, selection.clocks);
            if (const double size = byWork ? prediction.subject.work.size() : sweep.values[i]; size > 0) {
                addSizeMarks(figure, prediction, size, predicted, scene);
            }
        }
        figure.legend.push_back({shortGpuName(gpu.name), Shape::Cells, selection.inkOf(gpu.name)});
    }
    figure.legend.insert(figure.legend.begin(), {{"Predicted", predicted, textInk},
                                                 {scene.runsLabel({selection.kernel}), Shape::Dots, textInk}});
    return figure;
}

} // namespace kc::ui
