#include "core/jobs/predict/nearby_rows.h"

#include "core/jobs/data/gpus.h"
#include "core/models/evidence/evidence.h"
#include "core/models/evidence/growth.h"
#include "core/store/measurements.h"
#include "core/store/run_index.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <unordered_map>

namespace kc {
namespace {

using IndexRows = std::span<const RunIndex::Row>;

/// How far configurations lie from the wanted one, as `offsetBetween` has it. Thousands of configurations share a few
/// hundred values, so each value is parsed once.
class Distances {
public:
    explicit Distances(std::string_view params) : m_wanted(parseParams(paramsKey(params))), m_squares(m_wanted.size())
    {
    }

    /// Infinite if no law of growth leads from it. `configuration` is a `paramsKey`, and must outlive this.
    double squaredFrom(std::string_view configuration)
    {
        double sum = 0;
        for (std::size_t i = 0; i < m_wanted.size(); ++i) {
            const std::string_view word = configuration.substr(0, configuration.find(' '));
            configuration.remove_prefix(std::min(configuration.size(), word.size() + 1));
            const auto [square, isNew] = m_squares[i].try_emplace(word, unreachable);
            if (const auto offset = isNew ? offsetBetween(word, std::span(m_wanted).subspan(i, 1)) : std::nullopt) {
                square->second = offset->front() * offset->front();
            }
            sum += square->second;
        }
        return configuration.empty() ? sum : unreachable;
    }

private:
    static constexpr double unreachable = std::numeric_limits<double>::infinity();
    std::vector<Param> m_wanted;
    std::vector<std::unordered_map<std::string_view, double>> m_squares;
};

/// The rows that are chosen so far.
class RowChoice {
public:
    explicit RowChoice(RunIndex index) : m_index(std::move(index))
    {
        for (auto first = m_index.rows.cbegin(); first != m_index.rows.cend();) {
            const auto last = std::ranges::upper_bound(first, m_index.rows.cend(), first->gpu, {}, &RunIndex::Row::gpu);
            m_byGpu.emplace_back(first, last);
            first = last;
        }
    }

    /// Each GPU's first by name, which sets the GPUs' order where runs tie.
    void addFirsts()
    {
        const auto name = [&](const RunIndex::Row& row) -> const std::string& {
            return m_index.configurations[row.configuration];
        };
        for (const IndexRows rows : m_byGpu) {
            add(std::ranges::min_element(rows, {}, name)->configuration);
        }
    }

    /// The largest configurations that have all these params, and the one that has no others.
    void addMatches(std::string_view params)
    {
        const std::vector<Param> given = parseParams(params);
        const std::string key = paramsKey(params);
        std::optional<double> largest;
        for (std::size_t i = m_index.sizes.size(); i-- > 0;) {
            const std::string& own = m_index.configurations[i];
            if (own == key || ((!largest || m_index.sizes[i] == largest) && hasParams(own, given))) {
                largest = largest.value_or(m_index.sizes[i]);
                add(i);
            }
        }
    }

    /// Those that a law of growth would be fitted on.
    void addNearestByParams(std::string_view params)
    {
        constexpr double rounding = 1 + 1e-9; // the law sums the same squares in another order
        Distances wanted(params);
        std::vector<std::pair<double, std::size_t>> distances;
        for (std::size_t i = 0; i < m_index.configurations.size(); ++i) {
            if (const double squared = wanted.squaredFrom(m_index.configurations[i]); std::isfinite(squared)) {
                distances.emplace_back(squared, i);
            }
        }
        if (distances.empty()) {
            return;
        }
        const auto last = distances.begin() + std::min<std::ptrdiff_t>(runsInALaw, std::ssize(distances)) - 1;
        std::ranges::nth_element(distances, last);
        for (const auto& [distance, i] : distances) {
            if (distance <= last->first * rounding) {
                add(i);
            }
        }
    }

    /// Each GPU's within the search's reach of this size, unless it has one of the `settling` rows.
    void addNearestBySize(double size, const std::set<MeasurementId>& settling)
    {
        const auto middle = std::ranges::lower_bound(m_index.sizes, size) - m_index.sizes.begin();
        for (const IndexRows rows : m_byGpu) {
            if (std::ranges::none_of(rows, [&](const RunIndex::Row& row) { return settling.contains(row.id); })) {
                const auto start = std::ranges::lower_bound(rows, middle, {}, &RunIndex::Row::configuration);
                addWithinReach(start, rows.end());
                addWithinReach(std::reverse_iterator(start), rows.rend());
            }
        }
    }

    std::vector<Measurement> load(Workspace& workspace) const
    {
        return loadMeasurementsById(workspace, std::vector(m_ids.begin(), m_ids.end()));
    }

private:
    void add(std::size_t configuration)
    {
        for (const IndexRows rows : m_byGpu) {
            for (const auto& row : std::ranges::equal_range(rows, configuration, {}, &RunIndex::Row::configuration)) {
                m_ids.insert(row.id);
            }
        }
    }

    void addWithinReach(const auto& first, const auto& end)
    {
        std::ptrdiff_t passed = 0;
        for (auto row = first; row != end; ++row) {
            if (row != first && row->configuration != row[-1].configuration && ++passed == searchReach) {
                return;
            }
            m_ids.insert(row->id);
        }
    }

    RunIndex m_index;
    std::vector<IndexRows> m_byGpu;
    std::set<MeasurementId> m_ids;
};

/// What the search makes of the subject, given some of the rows.
struct TrialSearch {
    TrialSearch(std::vector<Measurement> rows, const Catalogue& catalogue, const Case& subject)
    {
        const Corpus corpus(std::move(rows), catalogue);
        const Question question = Evidence(corpus.runs(), {}).search(subject);
        params = question.subject.params;
        size = question.size;
        for (const NearbyRun& source : question.sources) {
            const bool exact = source.run->configuration == paramsKey(params);
            measured = measured || exact;
            if (exact && source.run->time > 2 * LaunchFloor::highest) { // which no floor can hide
                settling.insert(source.run->row->id);
            }
        }
    }

    std::string params;
    double size = 0;
    bool measured = false;
    std::set<MeasurementId> settling;
};

} // namespace

std::optional<std::vector<Measurement>> nearbyRows(Workspace& workspace, const Case& subject)
{
    const Snapshot snapshot(workspace);
    const bool byGrid = subject.launch.grid && subject.params.empty();
    std::optional<RunIndex> index = subject.op || byGrid ? std::nullopt : loadRunIndex(workspace, subject.kernel);
    if (!index) {
        return std::nullopt;
    }
    const Catalogue catalogue = catalogueOf(workspace);
    RowChoice choice(std::move(*index));
    choice.addFirsts();
    choice.addMatches({});
    choice.addMatches(subject.params);
    TrialSearch probe(choice.load(workspace), catalogue, subject);
    if (!probe.measured && !probe.params.empty()) {
        choice.addNearestByParams(probe.params);
        probe = TrialSearch(choice.load(workspace), catalogue, subject);
    }
    choice.addNearestBySize(probe.size, probe.settling);
    return choice.load(workspace);
}

} // namespace kc
