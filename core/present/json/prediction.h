#pragma once

#include "core/domain/prediction.h"
#include "core/jobs/predict/analyze.h"
#include "core/jobs/predict/occupancy.h"
#include "core/present/json/json.h"

namespace kc {

/// One of an estimate's three times, or null.
Json timeJson(const std::optional<Estimate>& estimate, Microseconds Estimate::* field);

Json toJson(const Prediction& prediction);
Json toJson(const Analysis& analysis);
Json toJson(const BlockOccupancy& occupancy);

template <std::derived_from<Prediction> Item>
Json toJson(const std::vector<Item>& predictions)
{
    Json list = Json::array();
    for (const Prediction& prediction : predictions) {
        list.push_back(toJson(prediction));
    }
    return list;
}

} // namespace kc
