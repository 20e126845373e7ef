#pragma once

#include "core/ptx/parse/instruction.h"

#include <map>

namespace kc::ptx {

/// A register that has its value when a function is entered.
struct Preset {
    enum Kind {
        ThreadIndex, ///< these four take an axis
        BlockShape,
        BlockIndex,
        GridShape,
        LaneIndex,
        WarpIndex,
        LaneMaskOf, ///< takes the relations to keep: 1 lower, 2 equal, 4 higher
        DynamicSmemBytes,
        FrameAddress,  ///< takes an offset
        SharedAddress, ///< takes an index into Module::sharedVariables
    };

    Kind kind = ThreadIndex;
    Word argument = 0;
    std::uint32_t target = 0;
};

struct Parameter : Slot {
    Type type;
    bool isAggregate = false;
};

struct Function {
    std::string name;
    bool isKernel = false;
    std::vector<Parameter> parameters;
    std::vector<Parameter> results;
    std::vector<Instruction> code; ///< empty when the module only declares it
    std::vector<Preset> presets;
    std::uint32_t registerCount = 0;
    Word frameBytes = 0;
    std::optional<Word> maxThreads; ///< from __launch_bounds__
    int sourceFile = 0;
};

struct Variable {
    std::string name;
    Space space = Space::Global;
    Word bytes = 0; ///< 0 for the dynamic shared array
    Word alignment = 1;
    std::string contents{}; ///< the rest is zero
};

struct Module {
    std::string fileName;
    int target = 0; ///< 75 for sm_75
    std::vector<Function> functions;
    std::vector<Variable> variables; ///< global and constant; each has the region FirstVariableRegion + its index
    std::vector<Variable> sharedVariables;
    std::vector<Lanes> constants{Lanes{}};
    std::map<int, std::string> sourceFiles;
    std::uint32_t instructionCount = 0;

    /// "saxpy.cu:12 (PTX line 40)", or "saxpy.ptx:40" without line information.
    std::string placeOf(const Function& function, const Instruction& instruction) const;
    /// Takes a mangled name, or a plain one with or without namespaces, template arguments and parameters. Throws an
    /// Error that lists the candidates.
    const Function& kernel(std::string_view typed) const;
    /// The __constant__ variables that the kernel uses and that have no initial value, so that a host would set them.
    std::vector<std::string> unsetConstants(const Function& kernel) const;
    /// The kernel and every function that it may call.
    std::vector<const Function*> reachableFrom(const Function& kernel) const;
};

/// Throws an Error that names the line. An instruction that the interpreter lacks is an error only when it is reached.
Module parseModule(std::string_view text, const std::string& fileName);

/// "scale<float, 4>" for a mangled name: no return type and no parameters.
std::string plainName(const std::string& mangled);

constexpr Word roundUp(Word value, Word multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

} // namespace kc::ptx
