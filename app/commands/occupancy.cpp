

#include "core/present/predict/occupancy.h"

#include "app/commands/commands.h"
#include "core/jobs/data/gpus.h"
#include "core/present/json/prediction.h"

#include <nlohmann/json.hpp>

namespace kc {
namespace {

struct OccupancyValues {
    std::string gpu;
    std::string capability;
    std::optional<int> block;
    std::optional<int> registers;
    std::optional<int> smem;
    std::optional<int> carveout;
};

Architecture architectureOf(const OccupancyValues& values, const Invocation& invocation)
{
    if (values.gpu.empty() == values.capability.empty()) {
        throw UsageError("Give either --gpu or --cc.");
    }
    if (values.gpu.empty()) {
        return resolveArchitecture(values.capability);
    }
    Workspace workspace = invocation.openWorkspace();
    return catalogueOf(workspace).resolve(values.gpu).architecture;
}

void showOccupancy(const OccupancyValues& values, const Invocation& invocation)
{
    if (*values.block == 0) {
        throw UsageError("--block: a block has at least one thread.");
    }
    const Architecture architecture = architectureOf(values, invocation);
    const BlockDemand block{*values.block, *values.registers, values.smem.value_or(0), values.carveout};
    const BlockOccupancy occupancy = occupancyOn(architecture, block);
    if (invocation.json) {
        printJson(toJson(occupancy));
    } else {
        printLine(describe(occupancy));
    }
}

} // namespace

void addOccupancyCommand(Options& program)
{
    Options command = program.command("occupancy", "How many blocks of a launch fit an SM, and what limits them");
    command.example(R"(occupancy --gpu "rtx 4090" --block 256 --regs 40)");
    auto& values = command.values<OccupancyValues>();
    command.text("--gpu", values.gpu, "NAME", "The GPU");
    command.text("--cc", values.capability, "X.Y", "A compute capability, instead of a GPU");
    command.whole("--block", values.block, "Threads a block");
    command.whole("--regs", values.registers, "Registers a thread");
    command.whole("--smem", values.smem, "Bytes of shared memory a block, without the driver's reserve");
    command.whole("--carveout", values.carveout, "Bytes of shared memory that the SM is set to (default: the most)");
    command.require("--block");
    command.require("--regs");
    command.run([&values](Invocation& invocation) { showOccupancy(values, invocation); });
}

} // namespace kc
