#include "core/jobs/advise/variant.h"

#include "core/analysis/advice/size_axis.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/domain/params.h"
#include "core/hardware/occupancy.h"
#include "core/jobs/advise/families.h"
#include "core/jobs/data/suite.h"
#include "core/jobs/predict/predict.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc {
namespace {

struct Variant {
    std::string name;
    KernelId id;
    Predictor predictor;
    std::optional<double> launches;
};

/// A resize is compared by scale, unless the parameters ask about something else.
bool sweepsScale(const Family& family, const VariantRequest& request)
{
    const std::vector<Param> params = parseParams(request.params);
    return family.name == scaledKernels().front().family && request.kernels.empty() &&
           (params.empty() || std::ranges::count(params, scaleParam, &Param::name) != 0);
}

std::vector<Variant> scaledVariants(Workspace& workspace, ModelKind model)
{
    std::vector<Variant> variants;
    for (const TracedKernel& kernel : scaledKernels()) {
        variants.push_back({kernel.id.name, kernel.id, Predictor(workspace, model, kernel), 1});
    }
    return variants;
}

std::vector<Variant> knownVariants(Workspace& workspace, const Family& family, const VariantRequest& request,
                                   const Progress& progress)
{
    std::vector<KernelId> ids;
    std::ranges::transform(family.kernels, std::back_inserter(ids), &TracedKernel::id);
    for (const std::string& typed : request.kernels) {
        if (const KernelId id = resolveKernel(workspace, typed); std::ranges::count(ids, id) == 0) {
            ids.push_back(id);
        }
    }
    if (ids.size() < 2) {
        throw UsageError("There is nothing to choose between. Name a family, or two kernels or more.");
    }
    const Predictor predictor(workspace, request.model, ids, progress);
    const std::vector<TracedKernel> traced = tracedKernels(workspace);
    std::vector<Variant> variants;
    for (const KernelId& id : ids) {
        const auto source = std::ranges::find(traced, id, &TracedKernel::id);
        variants.push_back({std::ranges::count(ids, id.name, &KernelId::name) > 1 ? id.path() : id.name, id, predictor,
                            source == traced.end() ? std::optional<double>() : source->sizes.back().launches.size()});
    }
    return variants;
}

std::vector<std::string> sizesToCompare(std::span<const Variant> variants, const VariantRequest& request,
                                        std::vector<std::string>& notes)
{
    std::vector<std::vector<std::string>> known;
    for (const Variant& variant : variants) {
        known.push_back(variant.predictor.knownParams(variant.id));
        known.back().resize(std::max<std::size_t>(1, known.back().size()));
    }
    if (const std::vector<Param> typed = parseParams(request.params); !typed.empty()) {
        constexpr std::size_t mostSizes = 1000; // each is predicted for every variant on every GPU
        std::vector<std::string> sizes;
        for (const std::vector<Param>& size : expandSizes(typed, mostSizes)) {
            sizes.push_back(formatParams(inTermsOf(known.front().back(), size)));
        }
        return sizes;
    }
    if (std::ranges::all_of(known, [](const auto& sizes) { return sizes.size() == 1; }) &&
        std::ranges::count(known, known.front()) != std::ssize(known)) {
        notes.emplace_back("Each kernel is known in one configuration, and these are taken to do the same work.");
        return {""};
    }
    return commonSizes(known);
}

VariantCost costOf(const Variant& variant, const Prediction& prediction, const Gpu& gpu)
{
    const Case& subject = prediction.subject;
    const std::optional<BlockDemand> block = blockDemand(subject.launch);
    return {variant.name,
            variant.launches,
            subject.work.bytes,
            subject.work.dramBytes,
            subject.work.l2Bytes,
            subject.launch.registers,
            block ? std::optional(occupancyOf(gpu.architecture, *block).fraction) : std::nullopt};
}

/// Conditions left open would be those of each variant's own runs, so the first that has runs sets them for all.
std::vector<Alternative> predictAlike(std::span<const Variant> variants, Case subject, const Gpu& gpu)
{
    const auto predictEach = [&] {
        std::vector<Alternative> alternatives;
        for (const Variant& variant : variants) {
            subject.kernel = variant.id;
            alternatives.push_back({variant.name, variant.predictor.predict(subject, gpu)});
        }
        return alternatives;
    };
    std::vector<Alternative> alternatives = predictEach();
    const auto withRuns = std::ranges::find_if(
        alternatives, [](const Alternative& alternative) { return !alternative.prediction.evidence.empty(); });
    if (withRuns == alternatives.end()) {
        return alternatives;
    }
    const Conditions theirs = withRuns->prediction.subject.conditions;
    subject.conditions = theirs;
    const auto isAlike = [&](const Alternative& alternative) {
        return alternative.prediction.subject.conditions == theirs;
    };
    return std::ranges::all_of(alternatives, isAlike) ? alternatives : predictEach();
}

GpuVariants compareOn(const Gpu& gpu, std::span<const Variant> variants, const SizeAxis& axis,
                      const Conditions& conditions, const Progress& progress)
{
    GpuVariants result{gpu.name};
    for (const std::string& params : axis.params) {
        progress.check();
        std::vector<Alternative> alternatives =
            predictAlike(variants, {.params = params, .conditions = conditions}, gpu);
        result.params.push_back(params.empty() ? params : alternatives.front().prediction.subject.params);
        std::vector<VariantCost>& costs = result.costs.emplace_back();
        for (std::size_t i = 0; i < variants.size(); ++i) {
            costs.push_back(costOf(variants[i], alternatives[i].prediction, gpu));
        }
        result.choices.push_back(chooseAmong(std::move(alternatives)));
    }
    if (!axis.names.empty()) {
        result.crossovers = findCrossovers(axis.values, result.choices);
    }
    return result;
}

bool isSimulatedChoice(const Choice& choice)
{
    return std::ranges::any_of(choice.ranking, &Prediction::simulated, &Alternative::prediction);
}

} // namespace

VariantAdvice adviseVariant(Workspace& workspace, const VariantRequest& request, const Progress& progress)
{
    const Family family = request.family.empty() ? Family() : familyNamed(request.family, request.anyPrecision);
    const std::vector<Gpu> gpus = resolveGpus(workspace, request.gpus);
    VariantAdvice advice{.family = family.name, .byScale = sweepsScale(family, request)};
    const std::vector<Variant> variants = advice.byScale
                                              ? scaledVariants(workspace, request.model)
                                              : knownVariants(workspace, family, request, progress.between(0, 0.1));
    std::ranges::transform(variants, std::back_inserter(advice.variants), &Variant::name);
    const SizeAxis axis = axisOf(sizesToCompare(variants, request, advice.notes));
    advice.axis = axis.names;
    advice.sizes = axis.values;
    if (advice.byScale) {
        advice.notes.emplace_back("The scatter's time leaves out the zeroing of its result, which it needs first.");
        for (std::size_t i = 0; i < axis.params.size(); ++i) {
            const std::vector<Param> params = parseParams(axis.params[i]);
            advice.sizes[i] = std::ranges::find(params, scaleParam, &Param::name)->magnitude().value_or(0);
        }
    }
    bool answered = false;
    for (const Gpu& gpu : gpus) {
        const Progress part = progress.between(0.1, 1).part("Comparing", advice.gpus.size(), gpus.size());
        advice.gpus.push_back(compareOn(gpu, variants, axis, request.conditions, part));
        answered |= std::ranges::any_of(advice.gpus.back().choices, &Choice::best);
        advice.simulated |= std::ranges::any_of(advice.gpus.back().choices, isSimulatedChoice);
    }
    if (!answered) {
        throw Error("No variant has a time. " + advice.gpus.front().choices.front().reason);
    }
    if (advice.simulated) {
        advice.notes.emplace_back("These times rest on simulated runs, not on measured ones.");
    }
    return advice;
}

} // namespace kc
