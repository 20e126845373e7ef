#include "widgets/views/roofline_view.h"

#include "core/analysis/timeline/capture.h"
#include "core/hardware/throughput.h"
#include "widgets/views/predict_view.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc::ui {
namespace {

/// Roofs run this far in FLOPs a byte, so that their ends stay out of sight as the user pans.
constexpr double leastIntensity = 1e-7;
constexpr double mostIntensity = 1e8;

struct RoofPoint {
    Case subject;
    std::string_view kind;
    Microseconds time = 0;
    Throughput throughput;

    bool isRun() const { return kind != "predicted"; }
};

std::vector<RoofPoint> roofPoints(const Scene& scene, Job& job)
{
    std::vector<RoofPoint> points;
    for (const Prediction& prediction : scene.predictTicked(job)) {
        const Case& subject = prediction.subject;
        const Roofline roofline = rooflineOf(scene.overview().catalogue.resolve(subject.gpu), subject.conditions);
        const auto add = [&](std::string_view kind, Microseconds time) {
            points.push_back({subject, kind, time, throughputOf(subject.work, time, roofline)});
        };
        if (const std::optional<OwnRun> run = ownRun(prediction)) {
            add(nameOf(run->kind), run->time);
        }
        if (prediction.estimate) {
            add("predicted", prediction.estimate->time);
        }
    }
    return points;
}

Figure blankRoofline(std::vector<LegendKey> legend)
{
    legend.push_back({"Ridge", Shape::Diamonds, textInk});
    return {.title = "Roofline",
            .whenEmpty = tickAGpu,
            .zoomable = true,
            .x = {.label = "Arithmetic intensity (FLOP/byte)", .logarithmic = true, .from = 0.05, .to = 100},
            .y = {.label = "Throughput (GFLOP/s)", .logarithmic = true, .from = 20, .to = 1000},
            .legend = std::move(legend)};
}

void addRoofs(Figure& figure, const Gpu& gpu, const Selection& selection, const RooflineOptions& options)
{
    const Roofline roofs =
        rooflineOf(gpu, {.clock = selection.clocks == Clocks::Base ? gpu.baseClock : gpu.boostClock});
    const std::string name = shortGpuName(gpu.name);
    const bool focus = gpu.name == selection.gpu;
    const Ink ink = selection.inkOf(gpu.name);
    const auto line = [&](const std::string& roof, Shape shape, const Mark& from, const Mark& to) {
        figure.series.push_back({name + ", " + roof, shape, ink, {from, to}, !focus});
        figure.series.back().marks.front().label = focus ? roof : "";
    };
    const auto slope = [&](const char* level, Shape shape, GigaPerSecond bandwidth, GigaPerSecond top) {
        line(fmt::format("{} {} GB/s", level, display(bandwidth, Unit::Count)), shape,
             {leastIntensity, leastIntensity * bandwidth}, {top / bandwidth, top});
    };
    const auto ceiling = [&](const char* unit, Shape shape, GigaPerSecond peak, GigaPerSecond feed) {
        line(fmt::format("{} {} GFLOP/s", unit, display(peak, Unit::Count)), shape, {mostIntensity, peak},
             {peak / feed, peak});
    };

    const bool caches = focus && options.cacheRoofs;
    const bool others = focus && options.otherCeilings;
    const GigaPerSecond feed = caches ? roofs.l1 : roofs.dram;
    const GigaPerSecond top = others ? std::max(roofs.fp16, roofs.tensor) : roofs.fp32;
    slope("DRAM", Shape::Line, roofs.dram, roofs.fp32);
    ceiling("FP32", Shape::Line, roofs.fp32, roofs.dram);
    if (caches) {
        slope("L2", Shape::DottedLine, roofs.l2, top);
        slope("L1", Shape::DottedLine, roofs.l1, top);
    }
    if (others) {
        ceiling("FP64", Shape::DashedLine, roofs.fp64, feed);
        if (gpu.fp16Peak) {
            ceiling("FP16", Shape::DashedLine, roofs.fp16, feed);
        }
        if (gpu.tensorPeak) {
            ceiling("Dense tensor", Shape::DashedLine, roofs.tensor, feed);
        }
    }
    const std::string ridge = fmt::format("{}\nRidge at {} FLOP/byte", name, display(roofs.ridge(), Unit::Number));
    figure.series.push_back(
        {name + ", ridge", Shape::Diamonds, ink, {{roofs.ridge(), roofs.fp32, "", ridge, {gpu.name}}}});

    constexpr double ridgeMargin = 8;
    constexpr double headroom = 2.5;
    figure.x.to = std::max(*figure.x.to, ridgeMargin * top / roofs.dram);
    figure.y.to = std::max(*figure.y.to, headroom * top);
}

void addRoofPoint(Figure& figure, const RoofPoint& point, double x, double y, const Selection& selection, bool named)
{
    const Throughput& rates = point.throughput;
    const std::string gpu = shortGpuName(point.subject.gpu);
    const std::string tip =
        fmt::format("{} {}\n{}: {} {}\n{} GFLOP/s, {} GB/s", kernelLabel(point.subject.kernel), point.subject.params,
                    gpu, formatTime(point.time), point.kind, display(rates.flops.value_or(0), Unit::Number),
                    display(rates.bandwidth.value_or(0), Unit::Number));
    figure
        .seriesFor(fmt::format("{}, {}", gpu, point.kind), point.isRun() ? Shape::Dots : Shape::Rings,
                   selection.inkOf(point.subject.gpu))
        .marks.push_back({x, y, named ? kernelLabel(point.subject.kernel) : "", tip, targetOf(point.subject)});
}

/// For a point that has an intensity.
void placeOnRoofline(Figure& figure, const RoofPoint& point, const Selection& selection, bool named)
{
    constexpr double margin = 3;
    const Throughput& rates = point.throughput;
    addRoofPoint(figure, point, *rates.intensity, *rates.flops, selection, named);
    figure.x.from = std::min(*figure.x.from, *rates.intensity / margin);
    figure.x.to = std::max(*figure.x.to, *rates.intensity * margin);
    figure.y.from = std::min(*figure.y.from, *rates.flops / margin);
}

void plotRoofPoints(RooflineView& view, const std::vector<RoofPoint>& points, const Selection& selection)
{
    std::vector<KernelId> named;
    std::vector<std::string>& rows = view.bandwidth.y.categories;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const RoofPoint& point = points[i];
        const Throughput& rates = point.throughput;
        if (rates.intensity) {
            const bool name =
                point.subject.gpu == selection.gpu && std::ranges::count(named, point.subject.kernel) == 0;
            placeOnRoofline(view.roofline, point, selection, name);
            named.insert(named.end(), name ? 1 : 0, point.subject.kernel);
        }
        if (i == 0 || points[i - 1].subject.kernel != point.subject.kernel) {
            rows.push_back(kernelLabel(point.subject.kernel));
        }
        if (rates.bandwidth) {
            addRoofPoint(view.bandwidth, point, *rates.bandwidth, static_cast<double>(rows.size() - 1), selection,
                         false);
        }
    }
}

Answer roofAnswer(const RoofPoint* point, const Scene& scene)
{
    const std::string kernel = kernelLabel(scene.selection.kernel);
    const std::string gpu = shortGpuName(scene.selection.gpu);
    if (!point || !point->throughput.roofShare) {
        return {fmt::format("{} has no place on the roofline of {}", kernel, gpu),
                "That needs its time there, and its FLOPs or bytes. A profile with counters gives them."};
    }
    const Throughput& rates = point->throughput;
    const double ridge = rooflineOf(*scene.gpu(), point->subject.conditions).ridge();
    std::string detail = rates.intensity
                             ? fmt::format("It does {} FLOP/byte; the FP32 ridge is at {}.",
                                           display(rates.intensity, Unit::Number), display(ridge, Unit::Number))
                             : "Its FLOPs or its bytes are nil or unknown, so it has no arithmetic intensity. It is on "
                               "the bandwidth chart.";
    if (*rates.roofShare > 1) {
        detail += " A point can pass the DRAM roof when a cache serves its traffic.";
    }
    if (scene.selection.kernels.size() > Scene::mostKernels) {
        detail += fmt::format(" Only {} of the ticked kernels are drawn.", Scene::mostKernels);
    }
    return {fmt::format("{} {} {:.0f}% of its roof on {}", kernel, point->isRun() ? "reaches" : "should reach",
                        100 * *rates.roofShare, gpu),
            detail};
}

Table roofTable(const std::vector<RoofPoint>& points, const Selection& selection)
{
    TableOf<RoofPoint> table("Points", points);
    table.whenEmpty = tickAGpu;
    table.add("GPU", Unit::Text, [](const RoofPoint& row) { return shortGpuName(row.subject.gpu); });
    table.add("Kernel", Unit::Text, [](const RoofPoint& row) { return kernelLabel(row.subject.kernel); });
    table.add("Time is", Unit::Text, &RoofPoint::kind);
    table.add("Time", Unit::Time, &RoofPoint::time);
    table.add("FLOP/byte", Unit::Number, [](const RoofPoint& row) { return row.throughput.intensity; });
    table.add("GFLOP/s", Unit::Number, [](const RoofPoint& row) { return row.throughput.flops; });
    table.add("GB/s", Unit::Number, [](const RoofPoint& row) { return row.throughput.bandwidth; });
    const auto share = [](const RoofPoint& row) {
        return row.throughput.roofShare ? 100 * *row.throughput.roofShare : Value();
    };
    table.add("Of its roof", Unit::Percent, share, 100);
    table.add("Parameters", Unit::Text, [](const RoofPoint& row) { return row.subject.params; });
    table.target = table.byRow([](const RoofPoint& row) { return targetOf(row.subject); });
    table.ink = table.byRow([selection](const RoofPoint& row) { return selection.inkOf(row.subject.gpu); });
    return table;
}

} // namespace

RooflineView rooflineView(const Scene& scene, const RooflineOptions& options, Job& job)
{
    const Selection& selection = scene.selection;
    const std::vector<RoofPoint> points = roofPoints(scene, job);
    const std::vector<LegendKey> kinds{{scene.runsLabel(scene.kernels()), Shape::Dots, textInk},
                                       {"Predicted", Shape::Rings, textInk}};
    RooflineView view{
        .answer = {"No GPU is ticked", tickAGpu},
        .roofline = blankRoofline(kinds),
        .bandwidth = {.title = "Bandwidth, with or without FLOPs",
                      .whenEmpty = "Tick a GPU, and a kernel whose bytes are known.",
                      .x = {.label = "Bytes moved over time (GB/s)", .logarithmic = true},
                      .legend = kinds},
        .table = roofTable(points, selection),
    };
    std::vector<Gpu> gpus = scene.gpus();
    for (const Gpu& gpu : gpus) {
        view.roofline.legend.push_back({shortGpuName(gpu.name), Shape::Cells, selection.inkOf(gpu.name)});
        view.bandwidth.legend.push_back(view.roofline.legend.back());
    }
    std::ranges::stable_partition(gpus, [&](const Gpu& gpu) { return gpu.name != selection.gpu; }); // drawn on top
    for (const Gpu& gpu : gpus) {
        addRoofs(view.roofline, gpu, selection, options);
    }
    plotRoofPoints(view, points, selection);

    if (const Gpu* gpu = scene.gpu()) {
        const auto focus = std::ranges::find_if(points, [&](const RoofPoint& point) {
            return point.subject.gpu == selection.gpu && point.subject.kernel == selection.kernel;
        });
        view.answer = roofAnswer(focus == points.end() ? nullptr : &*focus, scene);
        if (focus != points.end()) {
            view.table.focusRow = static_cast<std::size_t>(focus - points.begin());
        }
        if (!view.bandwidth.empty()) {
            const LegendKey peak{"DRAM peak of " + shortGpuName(gpu->name), Shape::DashedLine,
                                 selection.inkOf(gpu->name)};
            const auto rows = static_cast<double>(view.bandwidth.y.categories.size());
            view.bandwidth.series.push_back(
                {peak.name, peak.shape, peak.ink, {{gpu->bandwidth, -1}, {gpu->bandwidth, rows}}});
            view.bandwidth.legend.insert(view.bandwidth.legend.begin() + std::ssize(kinds), peak);
        }
    }
    view.answer.simulated = view.roofline.simulated = view.bandwidth.simulated = view.table.simulated =
        scene.simulated(scene.kernels());
    return view;
}

Figure capturedRoofline(const Capture& capture, const Scene& scene)
{
    Figure figure = blankRoofline({{"Measured", Shape::Dots, textInk}});
    figure.whenEmpty = "Tick Counters and run again: a kernel's place needs its FLOPs and its bytes.";
    Selection selection = scene.selection;
    std::size_t placed = 0;
    for (const CapturedKernel& kernel : capture.kernels) {
        if (kernel.throughput.intensity) {
            placeOnRoofline(figure, {kernel.mean, "measured", kernel.mean.time, kernel.throughput}, selection,
                            placed++ < Scene::mostKernels);
        }
    }
    for (const std::string& name : placed == 0 ? std::vector<std::string>() : capture.gpus) {
        if (const Gpu* gpu = scene.overview().catalogue.find(name)) {
            selection.gpu = capture.gpus.front();
            addRoofs(figure, *gpu, selection, {.cacheRoofs = false});
            figure.legend.push_back({shortGpuName(name), Shape::Cells, selection.inkOf(name)});
        }
    }
    return figure;
}

} // namespace kc::ui
