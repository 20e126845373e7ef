#pragma once

#include "core/domain/launch_plan.h"
#include "core/ptx/machine/addresses.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace kc::ptx {

/// Zeroed address space that takes memory only where it is written.
class Reservation {
public:
    explicit Reservation(Word bytes);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

    std::byte* data() const { return m_data; }

private:
    Word m_bytes;
    std::byte* m_data;
};

/// A buffer or a module's variable. Each page gets its fill when it is first touched.
class Allocation {
public:
    static constexpr Word pageBytes = 4096;

    Allocation(BufferPlan plan, bool isConstant);

    const BufferPlan& plan() const { return m_plan; }
    bool isConstant() const { return m_isConstant; }
    std::byte* data() const { return m_data.data(); }
    std::atomic_ref<std::byte> isFilled(Word page) const { return std::atomic_ref(m_filled.data()[page]); }

private:
    BufferPlan m_plan;
    bool m_isConstant;
    Reservation m_data;
    Reservation m_filled;
};

/// Global and constant memory. Once all is allocated, blocks on several threads may use it.
class Memory {
public:
    explicit Memory(Word limitBytes) : m_limitBytes(limitBytes) {}

    /// Gives the address. Regions are handed out in order, from FirstVariableRegion.
    Word allocate(BufferPlan plan, bool isConstant = false);
    Allocation* find(Word region);
    /// The latest allocation of that name. Throws an Error if there is none.
    Word addressOf(std::string_view name) const;
    std::size_t regionCount() const { return FirstVariableRegion + m_allocations.size(); }

    /// Makes the page that holds `offset` usable.
    void touch(Allocation& allocation, Word offset)
    {
        if (allocation.isFilled(offset / Allocation::pageBytes).load(std::memory_order_acquire) == std::byte{}) {
            fill(allocation, offset / Allocation::pageBytes);
        }
    }

    /// A whole allocation, to read or write.
    std::span<std::byte> contents(std::string_view name);
    Word touchedPages() const { return m_touchedPages; }

private:
    void fill(Allocation& allocation, Word page);

    Word m_limitBytes;
    std::atomic<Word> m_touchedPages = 0;
    std::deque<Allocation> m_allocations;
    std::mutex m_filling;
};

} // namespace kc::ptx
