#include "core/present/advice/split.h"

#include "core/base/text.h"
#include "core/present/advice/placement.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

Figure placementsFigure(const GpuSplit& gpu, Ink ink)
{
    Figure figure{.title = "Predicted time with " + shortGpuName(gpu.gpu),
                  .whenEmpty = gpu.choice.reason,
                  .x = {.label = "Size: n", .logarithmic = true},
                  .y = {.label = "Time", .unit = Unit::Time, .logarithmic = true}};
    const auto addCurve = [&](const LegendKey& key, Microseconds Sharing::* time) {
        figure.legend.push_back(key);
        for (const SplitChoice& choice : gpu.sweep) {
            figure.seriesFor(key.name, key.shape, key.ink)
                .marks.push_back({choice.n, *choice.sharing.*time, "",
                                  fmt::format("{}\nn={}\n{} predicted", key.name, formatNumber(choice.n),
                                              formatTime(*choice.sharing.*time))});
        }
    };
    addCurve({"CPU alone", Shape::DashedLine, textInk}, &Sharing::cpuAlone);
    addCurve({"GPU alone, with copies", Shape::DashedLine, ink}, &Sharing::gpuAlone);
    addCurve({"Best split", Shape::Line, ink}, &Sharing::split);
    if (gpu.offloadPaysFrom) {
        figure.series.push_back(
            {"Break-even",
             Shape::Diamonds,
             textInk,
             {{*gpu.offloadPaysFrom, gpu.timeAtBreakEven, "Offloading pays", describeBreakEven(gpu)}}});
    }
    return figure;
}

Figure gpuShareFigure(const SplitAdvice& advice, const Selection& selection)
{
    Figure figure{.title = "The GPU's share of the best split",
                  .x = {.label = "Size: n", .logarithmic = true},
                  .y = {.label = "Rows on the GPU", .unit = Unit::Percent, .from = 0, .to = 100}};
    for (const GpuSplit& gpu : advice.gpus) {
        const LegendKey key{shortGpuName(gpu.gpu), Shape::Line, selection.inkOf(gpu.gpu)};
        figure.legend.push_back(key);
        for (const SplitChoice& choice : gpu.sweep) {
            figure.seriesFor(key.name, key.shape, key.ink)
                .marks.push_back(
                    {choice.n,
                     100 * choice.gpuShare(),
                     "",
                     fmt::format("{}\nn={}\n{}", key.name, formatNumber(choice.n), describeVerdict(choice)),
                     {gpu.gpu}});
        }
    }
    return figure;
}

Table placementsTable(const SplitAdvice& advice, const Selection& selection)
{
    const auto timeOf = [](Microseconds Sharing::* time) {
        return [time](const GpuSplit& gpu) { return gpu.choice.sharing ? *gpu.choice.sharing.*time : Value(); };
    };
    TableOf<GpuSplit> table("Predicted at " + advice.params, advice.gpus);
    table.add("GPU", Unit::Text, [](const GpuSplit& gpu) { return shortGpuName(gpu.gpu); });
    table.add("CPU alone", Unit::Time, timeOf(&Sharing::cpuAlone));
    table.add("GPU alone", Unit::Time, timeOf(&Sharing::gpuAlone));
    table.add("Of it, copies", Unit::Time, timeOf(&Sharing::transfers));
    table.add("Best split", Unit::Time, timeOf(&Sharing::split));
    table.add(
        "On the GPU", Unit::Percent,
        [](const GpuSplit& gpu) { return gpu.choice.sharing ? percentOf(gpu.choice.gpuShare()) : Value(); }, 100);
    table.add("Best", Unit::Text, [](const GpuSplit& gpu) { return describeBest(gpu.choice); });
    table.add("Margin", Unit::Percent,
              [](const GpuSplit& gpu) { return gpu.choice.sharing ? 100 * gpu.choice.margin : Value(); });
    table.add("Offload from n", Unit::Count, &GpuSplit::offloadPaysFrom);
    table.add("Link", Unit::Text, [](const GpuSplit& gpu) { return describeLink(gpu.link); });
    table.target = table.byRow([](const GpuSplit& gpu) { return Target{gpu.gpu}; });
    table.ink = table.byRow([selection](const GpuSplit& gpu) { return selection.inkOf(gpu.gpu); });
    return table;
}

Table trialsTable(const std::vector<SplitAdvice>& runs)
{
    TableOf<SplitAdvice> table("Measured on this machine", runs);
    table.whenEmpty = "With a GPU in this machine, press Run a split or Run a race.";
    table.add("GPU", Unit::Text, [](const SplitAdvice& row) { return shortGpuName(row.gpus.front().gpu); });
    table.add("Kernel", Unit::Text, [](const SplitAdvice& row) { return row.kernel + " " + row.params; });
    table.add("Outcome", Unit::Text, [](const SplitAdvice& row) { return describeRun(*row.run); });
    return table;
}

} // namespace

AdviceView splitView(const SplitAdvice& advice, const std::vector<SplitAdvice>& runs, const Selection& selection)
{
    const auto found = std::ranges::find(advice.gpus, selection.gpu, &GpuSplit::gpu);
    const GpuSplit& gpu = found == advice.gpus.end() ? advice.gpus.front() : *found;
    AdviceView view{{describeVerdict(gpu.choice),
                     fmt::format("At {}, on {} and {} of {}. {} The link: {}.", advice.params, shortGpuName(gpu.gpu),
                                 counted(advice.cpu.threads, "core"), advice.cpu.cpu, describeBreakEven(gpu),
                                 describeLink(gpu.link)),
                     advice.simulated, advice.notes},
                    {placementsFigure(gpu, selection.inkOf(gpu.gpu)), gpuShareFigure(advice, selection)},
                    {placementsTable(advice, selection), trialsTable(runs)}};
    view.figures[0].simulated = view.figures[1].simulated = view.tables[0].simulated = advice.simulated;
    return view;
}

AdviceView noSplitView(const std::string& why, const std::vector<SplitAdvice>& runs)
{
    return {{"Share a kernel between this CPU and a GPU", why},
            {{"Predicted time", why}, {"The GPU's share of the best split", why}},
            {{"Predicted", why}, trialsTable(runs)}};
}

} // namespace kc
