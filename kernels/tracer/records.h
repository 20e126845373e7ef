#pragma once

#include "kernels/tracer/cupti_library.h"

#include <cstdint>
#include <span>
#include <unordered_map>

namespace kc::tracer {

/// Turns CUPTI's buffers into lines of the trace: one for all the launches of a kernel with one shape.
class RecordReader {
public:
    /// The lines must reach the file in the order given, since later ones refer to names in earlier ones.
    std::string linesOf(const Cupti& cupti, std::span<std::uint8_t> buffer);

private:
    /// A template's name can run to kilobytes, so each is written once.
    std::unordered_map<std::string, std::size_t> m_names;
};

} // namespace kc::tracer
