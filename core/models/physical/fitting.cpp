#include "core/models/physical/fitting.h"

#include <dlib/optimization/optimization_least_squares.h>
#include <dlib/optimization/optimization_stop_strategies.h>

#include <map>

namespace kc {
namespace {

using Coordinates = dlib::matrix<double, 0, 1>;

constexpr std::size_t mostFittedExamples = 3000;
constexpr unsigned long mostSteps = 12;
/// Log errors count as squares below this, and in proportion above it, so that a few wild rows cannot steer the fit.
constexpr double robustFrom = 0.05;
/// Relative error punishes a time that is too long more than one that is too short.
constexpr double overshootWeight = 1.15;
/// The correlation between the errors of one kernel's examples: many of them are worth little more than a few.
constexpr double withinKernelCorrelation = 0.15;
/// What a parameter pays for lying one sigma from its prior, against the examples' summed log errors.
constexpr double priorStrength = 0.25;

/// The least-squares problem. A coordinate is a parameter's distance from its prior, in prior sigmas.
/// The residuals are the examples' errors, and then the coordinates themselves.
class Problem {
public:
    Problem(std::span<const Example> examples, const Progress& progress) : m_progress(progress)
    {
        std::map<KernelId, double> counts;
        for (const Example& example : examples) {
            ++counts[example.answer->row->kernel];
        }
        m_inputs.reserve(examples.size());
        for (const Example& example : examples) {
            m_inputs.emplace_back(example.question);
            m_measured.push_back(example.answer->time);
            m_roots.push_back(1 / std::sqrt(1 + withinKernelCorrelation * (counts[example.answer->row->kernel] - 1)));
        }
    }

    long dimensions() const { return static_cast<long>(m_fitted.size()); }
    std::size_t residuals() const { return m_inputs.size() + m_fitted.size(); }

    Parameters at(const Coordinates& x)
    {
        constexpr double farthest = 10;
        m_scratch = Parameters();
        for (std::size_t i = 0; i < m_fitted.size(); ++i) {
            const double shift = m_fitted[i].priorSigma * std::clamp(x(static_cast<long>(i)), -farthest, farthest);
            double& value = *m_fitted[i].value;
            value = m_fitted[i].positive ? value * std::exp(shift) : value + shift;
        }
        return m_scratch;
    }

    double residual(std::size_t index, const Coordinates& x)
    {
        moveTo(index, x);
        return index < m_inputs.size() ? loss(index, logError(index))
                                       : priorStrength * x(static_cast<long>(index - m_inputs.size()));
    }

    Coordinates slopes(std::size_t index, const Coordinates& x)
    {
        moveTo(index, x);
        Coordinates slopes = dlib::zeros_matrix(x);
        if (index >= m_inputs.size()) {
            slopes(static_cast<long>(index - m_inputs.size())) = priorStrength;
            return slopes;
        }
        if (index == 0) {
            m_progress.advance(m_steps++, mostSteps + 1);
        }
        const double here = logError(index);
        const auto oddsSlopes = m_estimate.oddsSlopes(m_inputs[index]);
        const std::size_t firstOddsWeight = m_fitted.size() - indicatorWeights.size();
        for (std::size_t i = 0; i < m_fitted.size(); ++i) {
            double& slope = slopes(static_cast<long>(i));
            if (i >= firstOddsWeight) {
                slope = oddsSlopes[i - firstOddsWeight] * m_fitted[i].priorSigma;
            } else if (m_steps == 1 || m_matters[i]) {
                const Microseconds time = reestimateTime(m_inputs[index], m_nudged[i], m_fitted[i].step, m_estimate);
                slope = (std::log(time / m_measured[index]) - here) / nudge;
                m_matters[i] = m_matters[i] || slope != 0;
            }
        }
        slopes *= (loss(index, here + nudge) - loss(index, here)) / nudge;
        return dlib::is_finite(slopes) ? slopes : Coordinates(dlib::zeros_matrix(x));
    }

private:
    static constexpr double nudge = 1e-4;

    /// Dlib goes through the residuals in order, so the point can change only at the first.
    void moveTo(std::size_t index, const Coordinates& point)
    {
        m_progress.check();
        if (index > 0) {
            return;
        }
        Coordinates x = point;
        m_here = at(x);
        m_nudged.clear();
        for (double& coordinate : x) {
            coordinate += nudge;
            m_nudged.push_back(at(x));
            coordinate -= nudge;
        }
    }

    double logError(std::size_t index)
    {
        estimateTime(m_inputs[index], m_here, m_estimate);
        return std::log(m_estimate.time / m_measured[index]);
    }

    /// Its square is the example's loss.
    double loss(std::size_t index, double error) const
    {
        error *= error > 0 ? overshootWeight : 1;
        return std::isfinite(error) ? m_roots[index] * error / std::sqrt(std::hypot(error, robustFrom)) : 0;
    }

    const Progress& m_progress;
    std::vector<PhysicalInputs> m_inputs;
    std::vector<Microseconds> m_measured;
    std::vector<double> m_roots; ///< of the examples' weights
    Parameters m_scratch;
    std::vector<FittedParameter> m_fitted = fittedParameters(m_scratch);
    std::vector<bool> m_matters =
        std::vector<bool>(m_fitted.size()); ///< the others are not nudged after the first step
    Parameters m_here;
    std::vector<Parameters> m_nudged;
    PhysicalEstimate m_estimate;
    std::size_t m_steps = 0;
};

} // namespace

Parameters fitParameters(std::span<const Example> examples, bool rough, const Progress& progress)
{
    if (examples.empty()) {
        return {};
    }
    Problem problem(examples.first(std::min(examples.size(), rough ? mostFittedExamples / 3 : mostFittedExamples)),
                    progress);
    std::vector<std::size_t> indices(problem.residuals());
    std::iota(indices.begin(), indices.end(), 0);
    Coordinates x = dlib::zeros_matrix<double>(problem.dimensions(), 1);
    constexpr double negligibleGain = 1e-3;
    constexpr double firstRadius = 3;
    dlib::solve_least_squares_lm(
        dlib::objective_delta_stop_strategy(negligibleGain, rough ? mostSteps / 2 : mostSteps),
        [&](std::size_t index, const Coordinates& at) { return problem.residual(index, at); },
        [&](std::size_t index, const Coordinates& at) { return problem.slopes(index, at); }, indices, x, firstRadius);
    return problem.at(x);
}

} // namespace kc
