#include "core/models/physical/transfer.h"

#include <algorithm>
#include <cmath>

namespace kc {
namespace {

/// However large the usual overhead, this much of a measured time is taken to be the kernel's.
constexpr double leastKernelShare = 0.15;
/// A cause that misses another run of the kernel by this much, in log time, is half as likely.
constexpr double agreementTolerance = 0.2;
constexpr std::size_t mostPeers = 4;
constexpr double leastTrafficFactor = 0.3;
/// A run this many times as distant as the nearest would get about a hundredth of its weight.
constexpr double farthestRun = 5;

const Parameters& priors()
{
    static const Parameters parameters;
    return parameters;
}

Microseconds kernelTimeOf(Microseconds measured, const Load& load, const Parameters& parameters)
{
    return std::max(measured - overheadOf(load, parameters), leastKernelShare * measured);
}

/// Instructions per cycle, unlike the threads' count, include those that diverged warps repeat.
Observed observedIn(const Run& run, const GridSpread& spread)
{
    const Measurement& row = *run.row;
    Observed observed{&row.counters, std::nullopt, l2MissRate(row.work, *run.gpu, row.conditions.cacheOrDefault())};
    if (row.counters.ipc) {
        const Load bare = loadOf({}, spread, {}, *run.gpu, row.conditions);
        observed.warpInstructions =
            *row.counters.ipc * kernelTimeOf(run.time, bare, priors()) * bare.clock / bare.spread.busiestShare;
    }
    return observed;
}

void describeL2Change(Transfer& transfer, const Gpu& from, const Gpu& to)
{
    constexpr double mostReuse = 3;
    const Bytes traffic = transfer.to.dramBytes;
    if (traffic <= 0) {
        return;
    }
    const double reuse = std::clamp(std::log(std::max(transfer.to.l2Bytes, traffic) / traffic), 0.0, mostReuse);
    const double overflow = traffic / (traffic + std::min(from.l2Size, to.l2Size));
    transfer.capacityChange = std::log(from.l2Size / to.l2Size) * reuse * overflow;
    transfer.writeBackChange =
        (std::min(from.l2Size, transfer.to.l2Bytes) - std::min(to.l2Size, transfer.to.l2Bytes)) / traffic;
}

/// Points a transfer that starts at `run` to a problem `scale` times as large.
void aim(Transfer& transfer, const Run& run, Observed observed, const Work& work, const GridSpread& spread,
         double scale, const Gpu& gpu, const Conditions& conditions)
{
    if (observed.warpInstructions) {
        *observed.warpInstructions *= scale;
    }
    transfer.to = loadOf(work, spread, observed, gpu, conditions);
    transfer.capacityChange = transfer.writeBackChange = 0;
    if (work.dramBytes) {
        describeL2Change(transfer, *run.gpu, gpu);
    }
}

/// The factor by which the target's L2 changes the DRAM traffic.
double trafficFactorOf(const Transfer& transfer, const Parameters& parameters)
{
    return std::max(leastTrafficFactor, std::exp(parameters.capacityEffect * transfer.capacityChange) +
                                            parameters.writeBackShare * transfer.writeBackChange);
}

/// All of a transfer but what follows from the causes. `unexplained` is still that of the source.
ScaledTime scaleExplained(const Transfer& transfer, double traffic, const Parameters& parameters)
{
    const Microseconds kernelTime = kernelTimeOf(transfer.measured, transfer.from, parameters);
    ScaledTime scaled;
    scaled.overhead =
        overheadOf(transfer.to, parameters) * (transfer.measured - kernelTime) / overheadOf(transfer.from, parameters);

    // Where the run was faster than a resource allows, the counts overstate it, and by as much on the target.
    double explained = 0;
    for (const Resource resource : valuesOf<Resource>()) {
        const Microseconds nominal = transfer.from.times[resource];
        const double cost =
            nominal * parameters.costs[resource] > kernelTime ? kernelTime / nominal : parameters.costs[resource];
        explained += pow4(nominal * cost / kernelTime);
        scaled.explained[resource] = transfer.to.times[resource] * cost;
    }
    scaled.explained[Resource::Dram] *= traffic;
    if (explained > 1) {
        const double excess = root4(explained);
        for (Microseconds& time : scaled.explained) {
            time /= excess;
        }
    }
    scaled.unexplained = kernelTime * root4(std::max(0.0, 1 - explained));
    return scaled;
}

double sumOfPow4(const Per<Resource, Microseconds>& times)
{
    double sum = 0;
    for (const Microseconds time : times) {
        sum += pow4(time);
    }
    return sum;
}

/// Carries the source to the kernel's other runs, under each cause alone. It leaves `transfer` aimed at one of them.
Per<Cause> agreementOf(Transfer& transfer, const NearbyRun& source, const Observed& observed,
                       std::span<const NearbyRun> sources, std::span<const GridSpread> spreads)
{
    Per<Cause> oddsAgainst{};
    oddsAgainst.fill(1);
    std::size_t peers = 0;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const NearbyRun& peer = sources[i];
        if (&peer == &source || peer.gaps[Gap::Floor] > 0 || ++peers > mostPeers) {
            continue;
        }
        const Measurement& row = *peer.run->row;
        const bool sameProblem = peer.run->configuration == source.run->configuration;
        const double scale = source.scale / peer.scale;
        aim(transfer, *source.run, observed, sameProblem ? source.run->row->work : row.work, spreads[i], scale,
            *peer.run->gpu, row.conditions);
        const double traffic = trafficFactorOf(transfer, priors());
        const ScaledTime scaled = scaleExplained(transfer, traffic, priors());
        const double explained = sumOfPow4(scaled.explained);
        for (const Cause cause : valuesOf<Cause>()) {
            const double factor = scale * transfer.to.unitTime[cause] / transfer.from.unitTime[cause] *
                                  (cause == Cause::Dram ? traffic : 1);
            const Microseconds time = scaled.overhead + root4(explained + pow4(scaled.unexplained * factor));
            oddsAgainst[cause] *= 1 + std::pow(std::log(time / peer.run->time) / agreementTolerance, 2);
        }
    }
    Per<Cause> agreement{};
    std::ranges::transform(oddsAgainst, agreement.begin(), [](double odds) { return -std::log(odds); });
    return agreement;
}

} // namespace

Microseconds overheadOf(const Load& load, const Parameters& parameters)
{
    const Microseconds profiler = parameters.profilerOverhead + parameters.profilerCycles / load.clock +
                                  parameters.profilerMisses * load.missLatency;
    const Per<Timer, Microseconds> overheads{
        {profiler, profiler + parameters.eventsOverhead, parameters.batchGap, parameters.frameworkOverhead}};
    return overheads[load.timer];
}

std::vector<Transfer> transfersOf(const Question& question)
{
    std::vector<GridSpread> spreads;
    spreads.reserve(question.sources.size());
    for (const NearbyRun& source : question.sources) {
        spreads.push_back(spreadOf(source.run->row->launch, *source.run->gpu, source.run->row->conditions));
    }
    const Conditions& asked = question.subject.conditions;
    std::vector<Transfer> transfers;
    transfers.reserve(question.sources.size());
    for (const NearbyRun& source : question.sources) {
        if (source.distance() > farthestRun * (question.sources.front().distance() + leastDistance)) {
            break;
        }
        const Run& run = *source.run;
        const GridSpread& spread = spreads[transfers.size()];
        const Observed observed = observedIn(run, spread);
        Transfer transfer{.measured = run.time,
                          .from = loadOf(run.row->work, spread, observed, *run.gpu, run.row->conditions),
                          .gaps = source.gaps};
        transfer.indicators = indicatorsOf(run, transfer.from, kernelTimeOf(run.time, transfer.from, priors()));
        transfer.agreement = agreementOf(transfer, source, observed, question.sources, spreads);
        aim(transfer, run, observed, source.work, spreadOf(source.launch, *question.gpu, asked), source.scale,
            *question.gpu, asked);
        transfer.logScale = std::log(source.scale);
        for (const Cause cause : valuesOf<Cause>()) {
            transfer.logUnitTimeChange[cause] = std::log(transfer.to.unitTime[cause] / transfer.from.unitTime[cause]);
        }
        transfers.push_back(transfer);
    }
    return transfers;
}

Per<Cause> causeOdds(const Transfer& transfer, const Parameters& parameters)
{
    Per<Cause> odds{};
    for (const Cause cause : valuesOf<Cause>()) {
        odds[cause] = parameters.agreement * transfer.agreement[cause];
    }
    for (std::size_t i = 0; i < indicatorWeights.size(); ++i) {
        odds[indicatorWeights[i].cause] +=
            parameters.oddsWeights[i] * transfer.indicators[indicatorWeights[i].indicator];
    }
    const double best = *std::ranges::max_element(odds);
    double total = 0;
    for (double& odd : odds) {
        total += odd = std::exp(odd - best);
    }
    for (double& odd : odds) {
        odd /= total;
    }
    return odds;
}

ScaledTime scaleRun(const Transfer& transfer, const Per<Cause>& causes, const Parameters& parameters)
{
    const double traffic = trafficFactorOf(transfer, parameters);
    ScaledTime scaled = scaleExplained(transfer, traffic, parameters);
    scaled.causes = causes;
    for (const Cause cause : valuesOf<Cause>()) {
        scaled.logFactors[cause] = transfer.logScale + transfer.logUnitTimeChange[cause];
    }
    scaled.logFactors[Cause::Dram] += traffic != 1 ? std::log(traffic) : 0;
    for (const Cause cause : valuesOf<Cause>()) {
        scaled.logFactor += causes[cause] * scaled.logFactors[cause];
    }
    scaled.unexplained *= std::exp(scaled.logFactor);
    scaled.time = scaled.overhead + root4(sumOfPow4(scaled.explained) + pow4(scaled.unexplained));
    return scaled;
}

} // namespace kc
