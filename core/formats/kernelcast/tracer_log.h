#pragma once

#include "core/formats/sink.h"

#include <functional>
#include <map>

namespace kc {

/// Why our CUPTI library could not trace a process, or gave up.
struct TracerFault {
    std::string message; ///< with the remedy
    bool absent = false; ///< something that it needs is not installed

    bool operator==(const TracerFault&) const = default;
};

/// Reads what our CUPTI library (kernels/tracer) writes: a file for each process, which may be joined end to end. A
/// line ends in a semicolon, so that one cut by a crash shows. A figure of 0 for a device is unknown.
///
///     kernelcast-trace 1 PID;
///     device ORDINAL MAJOR MINOR SMS CLOCK_KHZ MEMORY_CLOCK_KHZ BUS_BITS L2_BYTES MEMORY_BYTES NAME;
///     kernel NUMBER SYMBOL;
///     launches KERNEL DEVICE GRID_X Y Z BLOCK_X Y Z REGISTERS SMEM_BYTES COUNT SUM_NS SUM_OF_SQUARES;
///     dropped COUNT;    untimed COUNT;    fault KIND DETAIL;    end;
class TracerLog {
public:
    /// Takes the next line of one of the files.
    void take(const std::string& file, std::string_view line);

    /// A summary row for each kernel and launch shape on each GPU, whichever process launched it.
    std::vector<Measurement> rows(const std::function<std::string(const DeviceFacts&)>& identify) const;
    bool empty() const { return m_groups.empty(); }
    std::size_t processes() const { return m_processes.size(); }
    std::size_t dropped() const { return m_dropped; }
    const std::vector<TracerFault>& faults() const { return m_faults; }
    /// What the rows lack, and why. It is for when the files are complete.
    std::vector<std::string> gaps() const;

private:
    struct TracedProcess {
        std::map<double, DeviceFacts> devices{};
        std::map<double, std::string> kernels{};
        bool launched = false;
        bool ended = false;
    };

    /// A line's first ten figures: kernel, device, grid, block, registers and shared memory.
    using Shape = std::array<double, 10>;

    struct Durations {
        double count = 0;
        double sum = 0; ///< nanoseconds
        double squares = 0;

        void add(const Durations& more);
    };

    bool takeFields(std::size_t process, std::string_view kind, std::string_view fields);

    std::vector<TracedProcess> m_processes;
    std::map<std::string, std::size_t> m_writers; ///< the process of each file's latest lines
    std::map<std::pair<std::size_t, Shape>, Durations> m_groups;
    std::vector<TracerFault> m_faults;
    std::size_t m_dropped = 0;
    std::size_t m_untimed = 0;
    std::size_t m_damaged = 0;
};

} // namespace kc
