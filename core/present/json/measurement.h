#pragma once

#include "core/domain/measurement.h"
#include "core/present/json/json.h"

namespace kc {

// JSON objects whose keys are the measurement table's columns. Shapes are [x, y, z], and what is unknown is null.

Json toJson(const Work& work);
Json toJson(const Launch& launch);
/// GPU, kernel, parameters, launch, work and conditions.
Json toJson(const Case& subject);
/// Its id and every column. `excluded` is the user's verdict, as in the table; `excluded_by_audit` is the audit's.
Json toJson(const Measurement& row);

} // namespace kc
