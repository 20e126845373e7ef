#pragma once

#include "core/ptx/observe/tracing.h"

namespace kc::test {

/// A kernel "k" around some PTX, which starts at line 20. It has the buffers %in and %out, its own index in the grid's
/// first row in %i, that index in bytes for 4-byte elements in %at, and registers %p, %h, %r, %f and %d of 1, 16, 32,
/// 32 and 64 bits.
inline std::string kernelAround(std::string_view body)
{
    return R"(.version 8.0
.target sm_80
.address_size 64
.visible .entry k(.param .u64 in, .param .u64 out)
{
.reg .pred %p<4>;
.reg .b16 %h<4>;
.reg .b32 %r<9>, %i;
.reg .f32 %f<4>;
.reg .b64 %d<4>, %in, %out, %at;
.shared .align 16 .b8 tile[8192];
ld.param.u64 %in, [in];
ld.param.u64 %out, [out];
mov.u32 %r1, %ctaid.x;
mov.u32 %r2, %ntid.x;
mov.u32 %r3, %tid.x;
mad.lo.s32 %i, %r1, %r2, %r3;
mul.wide.u32 %at, %i, 4;

)" + std::string(body) +
           "\nret;\n}\n";
}

inline LaunchPlan snippetPlan(const Dim3& grid, const Dim3& block, std::uint64_t elements)
{
    return {{},
            {{"in", ElementType::U32, elements, Fill::Iota}, {"out", ElementType::U32, elements, Fill::Zeros}},
            {{"k", grid, block, {"in", "out"}}}};
}

} // namespace kc::test
