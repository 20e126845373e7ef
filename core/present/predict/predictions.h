#pragma once

#include "core/jobs/predict/ranking.h"
#include "core/present/selection.h"
#include "core/present/table.h"

namespace kc {

/// A row for each prediction, in their order. It names the kernels where they differ.
TableOf<RankedPrediction> predictionsTable(std::vector<RankedPrediction> predictions, const Selection& selection = {});
/// The same for predictions that are not compared with each other.
Table casesTable(std::span<const Prediction> predictions);

/// "90% low" and "90% high" beside "Predicted". `estimateOf` gives a row's optional Estimate.
template <typename Row, typename Read>
void addEstimate(TableOf<Row>& table, Read estimateOf)
{
    for (const auto& [heading, end] :
         {std::pair("Predicted", &Estimate::time), {"90% low", &Estimate::low}, {"90% high", &Estimate::high}}) {
        table.add(heading, Unit::Time, [estimateOf, field = end](const Row& row) {
            const std::optional<Estimate> estimate = std::invoke(estimateOf, row);
            return estimate ? *estimate.*field : Value();
        });
    }
}

/// "DRAM bandwidth", for a cell.
Value limitOf(std::optional<Resource> bound);
/// "12.3 µs (90%: 10.1 µs to 15.0 µs)".
std::string describe(const Estimate& estimate);

Target targetOf(const Case& subject);

} // namespace kc
