#include "core/ptx/machine/memory.h"

#include "core/base/error.h"

#include <fmt/core.h>
#include <sys/mman.h>

namespace kc::ptx {

Reservation::Reservation(Word bytes) : m_bytes(bytes + 1)
{
    void* const data =
        mmap(nullptr, m_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (data == MAP_FAILED) {
        throw Error(fmt::format("This machine cannot reserve {} of address space for a buffer. Use a smaller one.",
                                formatBytes(static_cast<double>(bytes))));
    }
    madvise(data, m_bytes, MADV_NOHUGEPAGE); // a scattered access would cost 2 MiB
    m_data = static_cast<std::byte*>(data);
}

Reservation::~Reservation()
{
    munmap(m_data, m_bytes);
}

Allocation::Allocation(BufferPlan plan, bool isConstant)
    : m_plan(std::move(plan)), m_isConstant(isConstant), m_data(m_plan.bytes()), m_filled(m_plan.bytes() / pageBytes)
{
}

Word Memory::allocate(BufferPlan plan, bool isConstant)
{
    if (plan.count >= largestAllocation / sizeOf(plan.type)) {
        throw Error(fmt::format("{} is larger than the {} that one buffer may take.", plan.name,
                                formatBytes(static_cast<double>(largestAllocation))));
    }
    m_allocations.emplace_back(std::move(plan), isConstant);
    return startOf(regionCount() - 1);
}

Allocation* Memory::find(Word region)
{
    return region >= FirstVariableRegion && region < regionCount() ? &m_allocations[region - FirstVariableRegion]
                                                                   : nullptr;
}

Word Memory::addressOf(std::string_view name) const
{
    for (std::size_t i = m_allocations.size(); i-- > 0;) {
        if (m_allocations[i].plan().name == name) {
            return startOf(FirstVariableRegion + i);
        }
    }
    throw Error(fmt::format("The launch plan has no buffer \"{}\".", name));
}

std::span<std::byte> Memory::contents(std::string_view name)
{
    Allocation& allocation = *find(regionOf(addressOf(name)));
    for (Word offset = 0; offset < allocation.plan().bytes(); offset += Allocation::pageBytes) {
        touch(allocation, offset);
    }
    return {allocation.data(), allocation.plan().bytes()};
}

void Memory::fill(Allocation& allocation, Word page)
{
    const std::lock_guard lock(m_filling);
    if (allocation.isFilled(page).load() != std::byte{}) {
        return;
    }
    if (++m_touchedPages > m_limitBytes / Allocation::pageBytes) {
        throw Error(fmt::format("The blocks that were run touch more than {} of their buffers. Use a smaller problem, "
                                "or spread it over more blocks.",
                                formatBytes(static_cast<double>(m_limitBytes))));
    }
    const Word offset = page * Allocation::pageBytes;
    const Word bytes = std::min(Allocation::pageBytes, allocation.plan().bytes() - offset);
    allocation.plan().generate(offset, {allocation.data() + offset, bytes});
    allocation.isFilled(page).store(std::byte{1}, std::memory_order_release);
}

} // namespace kc::ptx
