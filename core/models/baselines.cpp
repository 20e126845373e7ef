#include "core/models/model.h"

namespace kc {
namespace {

class CopyBaseline : public NearestRunModel {
    Answer scaleTime(const NearbyRun& source, const Question& /*question*/) const override
    {
        return {source.run->time};
    }
};

/// At another size it also scales by the work.
class BandwidthBaseline : public NearestRunModel {
    Answer scaleTime(const NearbyRun& source, const Question& question) const override
    {
        return {source.run->time * source.scale * source.run->gpu->bandwidth / question.gpu->bandwidth};
    }
};

} // namespace

std::unique_ptr<Model> makeCopyBaseline()
{
    return std::make_unique<CopyBaseline>();
}

std::unique_ptr<Model> makeBandwidthBaseline()
{
    return std::make_unique<BandwidthBaseline>();
}

} // namespace kc
