#include "core/base/text.h"
#include "kernels/suite/suite.h"

namespace kc::embedded {
std::string_view suitePtx();
}

std::string_view kc::suite::compiledPtx()
{
    return trim(embedded::suitePtx());
}
