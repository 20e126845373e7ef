#include "core/jobs/advise/json.h"

#include "core/base/text.h"
#include "core/jobs/advise/families.h"
#include "core/jobs/advise/launch.h"
#include "core/jobs/advise/split.h"
#include "core/jobs/advise/variant.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

using AdviceJson = nlohmann::ordered_json;

AdviceJson orNull(const std::optional<double>& value)
{
    return value ? AdviceJson(*value) : AdviceJson();
}

AdviceJson verdictToJson(const Choice& choice)
{
    return {{"best", choice.best() ? AdviceJson(choice.best()->name) : AdviceJson()},
            {"margin", orNull(choice.margin)},
            {"runner_up", choice.margin ? AdviceJson(choice.ranking[1].name) : AdviceJson()},
            {"speedup", choice.margin ? AdviceJson(1 + *choice.margin) : AdviceJson()},
            {"basis", choice.basis()},
            {"too_close", choice.tooClose()},
            {"verdict", describeVerdict(choice)},
            {"reason", choice.reason}};
}

AdviceJson timesToJson(const Prediction& prediction)
{
    const std::optional<Estimate>& estimate = prediction.estimate;
    return {{"time_us", estimate ? AdviceJson(estimate->time) : AdviceJson()},
            {"low_us", estimate ? AdviceJson(estimate->low) : AdviceJson()},
            {"high_us", estimate ? AdviceJson(estimate->high) : AdviceJson()},
            {"measured_us", orNull(prediction.measured)},
            {"bound", prediction.bound ? AdviceJson(nameOf(*prediction.bound)) : AdviceJson()},
            {"reason", estimate ? AdviceJson() : AdviceJson(prediction.reason)},
            {"warnings", prediction.warnings}};
}

AdviceJson variantsToJson(const Choice& choice, std::span<const VariantCost> costs)
{
    AdviceJson variants = AdviceJson::array();
    for (const Alternative& alternative : choice.ranking) {
        const VariantCost& cost = *std::ranges::find(costs, alternative.name, &VariantCost::name);
        AdviceJson json{{"kernel", alternative.name}};
        json.update(timesToJson(alternative.prediction));
        json.update(AdviceJson{{"launches", orNull(cost.launches)},
                               {"bytes", orNull(cost.bytes)},
                               {"dram_bytes", orNull(cost.dramBytes)},
                               {"l2_bytes", orNull(cost.l2Bytes)},
                               {"regs", orNull(cost.registers)},
                               {"occupancy", orNull(cost.occupancy)}});
        variants.push_back(std::move(json));
    }
    return variants;
}

/// Kernel Tuner's names for the block's extents, and then the macros.
AdviceJson tunablesToJson(const Candidate& candidate)
{
    AdviceJson json{
        {"block_size_x", candidate.block.x}, {"block_size_y", candidate.block.y}, {"block_size_z", candidate.block.z}};
    for (const std::string& define : candidate.defines) {
        const std::size_t equals = define.find('=');
        const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
        const AdviceJson number = AdviceJson::parse(value, nullptr, false);
        json[define.substr(0, equals)] = number.is_number() ? number : AdviceJson(value);
    }
    return json;
}

AdviceJson candidatesToJson(std::span<const RankedCandidate> candidates)
{
    const auto extents = [](const Dim3& shape) { return AdviceJson{shape.x, shape.y, shape.z}; };
    AdviceJson list = AdviceJson::array();
    for (const RankedCandidate& candidate : candidates) {
        AdviceJson json{{"name", candidate.name},
                        {"config", tunablesToJson(candidate)},
                        {"block", extents(candidate.block)},
                        {"grid", extents(candidate.grid)},
                        {"dynamic_smem_bytes", candidate.dynamicSmemBytes},
                        {"regs", orNull(candidate.prediction.subject.launch.registers)},
                        {"occupancy", candidate.occupancy}};
        json.update(timesToJson(candidate.prediction));
        json.erase("reason");
        json["warnings"] = candidate.doubts;
        json["output_agrees"] = candidate.outputAgrees ? AdviceJson(*candidate.outputAgrees) : AdviceJson();
        list.push_back(std::move(json));
    }
    return list;
}

AdviceJson shortlistToJson(const LaunchAdvice& advice)
{
    AdviceJson json{{"file", advice.request.source.path}, {"kernel", advice.request.kernel}, {"gpu", advice.gpu}};
    json.update(verdictToJson(advice.choice));
    json["contenders"] = advice.choice.contenders;
    json["shortlist"] = candidatesToJson(advice.shortlist());
    return json;
}

AdviceJson splitToJson(const SplitChoice& choice)
{
    const auto known = [&](const AdviceJson& value) { return choice.sharing ? value : AdviceJson(); };
    const Sharing sharing = choice.sharing.value_or(Sharing());
    return {{"best", known(nameOf(choice.best))},
            {"margin", known(choice.margin)},
            {"runner_up", known(nameOf(choice.runnerUp))},
            {"basis", "predicted"},
            {"too_close", choice.tooClose},
            {"verdict", describeVerdict(choice)},
            {"reason", choice.sharing ? AdviceJson() : AdviceJson(choice.reason)},
            {"cpu_us", known(sharing.cpuAlone)},
            {"gpu_us", known(sharing.gpuAlone)},
            {"transfer_us", known(sharing.transfers)},
            {"split_us", known(sharing.split)},
            {"gpu_share", known(choice.gpuShare())},
            {"worth_a_race", choice.worthARace}};
}

AdviceJson runToJson(const runner::Shared& run)
{
    return {{"kind", nameOf(run.winner ? TrialKind::Race : TrialKind::Split)},
            {"basis", "measured"},
            {"time_us", run.time},
            {"rows", run.rows},
            {"gpu_rows", run.gpuRows},
            {"cpu_us", orNull(run.cpuAlone)},
            {"gpu_us", orNull(run.gpuAlone)},
            {"speedup", orNull(speedUpOf(run))},
            {"winner", run.winner ? AdviceJson(nameOf(*run.winner)) : AdviceJson()},
            {"stopping_us", orNull(run.stopping)}};
}

} // namespace

AdviceJson toJson(const LaunchAdvice& advice)
{
    AdviceJson json = shortlistToJson(advice);
    json["others"] = candidatesToJson(std::span(advice.ranking).subspan(advice.shortlist().size()));
    json["discarded"] = AdviceJson::array();
    for (const Candidate& candidate : advice.discarded) {
        json["discarded"].push_back(
            {{"name", candidate.name}, {"config", tunablesToJson(candidate)}, {"reason", candidate.discarded}});
    }
    json["compiled"] = advice.compiled;
    json["cached"] = advice.reused;
    return json;
}

std::string shortlistJson(const LaunchAdvice& advice)
{
    return shortlistToJson(advice).dump(2, ' ', false, AdviceJson::error_handler_t::replace) + '\n';
}

AdviceJson toJson(const SplitAdvice& advice)
{
    AdviceJson rows = AdviceJson::array();
    for (const GpuSplit& gpu : advice.gpus) {
        AdviceJson row{{"gpu", gpu.gpu}, {"kernel", advice.kernel}, {"params", advice.params}};
        row.update(splitToJson(gpu.choice));
        row.update(AdviceJson{{"offload_from_n", orNull(gpu.offloadPaysFrom)},
                              {"split_from_n", orNull(gpu.splitPaysFrom)},
                              {"cpu", advice.cpu.cpu},
                              {"threads", advice.cpu.threads},
                              {"link",
                               {{"to_device_gbps", gpu.link.toDevice},
                                {"to_host_gbps", gpu.link.toHost},
                                {"latency_us", gpu.link.latency},
                                {"measured", gpu.link.measured},
                                {"source", gpu.link.source}}},
                              {"simulated", advice.simulated},
                              {"run", advice.run ? runToJson(*advice.run) : AdviceJson()}});
        rows.push_back(std::move(row));
    }
    return rows;
}

AdviceJson toJson(const VariantAdvice& advice)
{
    AdviceJson rows = AdviceJson::array();
    for (const GpuVariants& gpu : advice.gpus) {
        AdviceJson crossovers = AdviceJson::array();
        for (const Crossover& crossover : gpu.crossovers) {
            crossovers.push_back({{"axis", advice.axis},
                                  {"size", crossover.size},
                                  {"below", crossover.below},
                                  {"above", crossover.above},
                                  {"too_close", crossover.tooClose}});
        }
        for (std::size_t i = 0; i < gpu.choices.size(); ++i) {
            AdviceJson row{{"gpu", gpu.gpu}, {"params", gpu.params[i]}};
            row.update(verdictToJson(gpu.choices[i]));
            row["variants"] = variantsToJson(gpu.choices[i], gpu.costs[i]);
            row["crossovers"] = crossovers;
            row["simulated"] = advice.simulated;
            if (advice.byScale) {
                row["paddle_choice"] = paddleChoice(advice.sizes[i]);
            }
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

} // namespace kc
