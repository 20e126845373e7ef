#include "core/models/default_models.h"

#include "core/base/error.h"

namespace kc {
namespace embedded {
std::string_view defaultAnalytical();
std::string_view defaultPhysical();
std::string_view defaultHybrid();
} // namespace embedded

TrainedModel defaultModelOf(ModelKind kind)
{
    switch (kind) {
    case ModelKind::Analytical:
        return TrainedModel::load(kind, embedded::defaultAnalytical());
    case ModelKind::Physical:
        return TrainedModel::load(kind, embedded::defaultPhysical());
    case ModelKind::Hybrid:
        return TrainedModel::load(kind, embedded::defaultHybrid());
    case ModelKind::Forest:
        throw Error("The forest has no default. Train it with `train --model forest`, or choose another model.");
    default:
        return TrainedModel(kind);
    }
}

} // namespace kc
