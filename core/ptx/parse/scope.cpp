#include "core/ptx/parse/scope.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace kc::ptx {

Scope::Scope(Module& module) : m_module(module) {}

void Scope::openFunction(Function& function)
{
    m_function = &function;
    m_hidden.clear();
    open();
}

void Scope::open()
{
    m_levels.push_back({.frameTop = m_levels.back().frameTop});
}

void Scope::close()
{
    m_levels.pop_back();
}

void Scope::declare(std::string_view name, const Symbol& symbol)
{
    m_levels.back().symbols.insert_or_assign(std::string(name), symbol);
}

void Scope::declareInModule(std::string_view name, const Symbol& symbol)
{
    m_levels.front().symbols.insert_or_assign(std::string(name), symbol);
}

void Scope::declareRegisters(std::string_view prefix, Word count, Word bits)
{
    m_levels.back().ranges.insert_or_assign(std::string(prefix), Symbol{Symbol::Register, count, bits});
}

Word Scope::reserve(Word bytes, Word alignment)
{
    Word& top = m_levels.back().frameTop;
    const Word offset = roundUp(top, alignment);
    top = offset + bytes;
    m_function->frameBytes = std::max(m_function->frameBytes, top);
    return offset;
}

Symbol* Scope::find(std::string_view name)
{
    const std::string key(name);
    const std::string prefix = key.substr(0, key.find_last_not_of("0123456789") + 1);
    const std::optional<double> number = parseNumber(name.substr(prefix.size()));
    for (Level& level : std::views::reverse(m_levels)) {
        if (const auto found = level.symbols.find(key); found != level.symbols.end()) {
            return &found->second;
        }
        const auto range = level.ranges.find(prefix);
        if (range != level.ranges.end() && number && *number < static_cast<double>(range->second.value)) {
            return &level.symbols.emplace(key, range->second).first->second;
        }
    }
    return nullptr;
}

std::optional<Operand> Scope::operandFor(std::string_view name)
{
    Symbol* const symbol = find(name);
    if (symbol == nullptr) {
        return special(name);
    }
    if (symbol->kind == Symbol::Address) {
        return constant(symbol->value);
    }
    if (symbol->kind != Symbol::Register) {
        return preset(symbol->kind == Symbol::Frame ? Preset::FrameAddress : Preset::SharedAddress, symbol->value);
    }
    if (!symbol->target) {
        symbol->target = m_function->registerCount++;
    }
    return Operand{.index = *symbol->target, .isConstant = false, .bits = static_cast<std::uint8_t>(symbol->size)};
}

Operand Scope::constant(Word value)
{
    const auto [place, isNew] = m_constants.try_emplace(value, m_module.constants.size());
    if (isNew) {
        m_module.constants.emplace_back().fill(value);
    }
    return {.index = place->second};
}

Operand Scope::hidden(const std::string& purpose)
{
    const auto [place, isNew] = m_hidden.try_emplace(purpose, m_function->registerCount);
    if (isNew) {
        ++m_function->registerCount;
    }
    return {.index = place->second, .isConstant = false};
}

Operand Scope::preset(Preset::Kind kind, Word argument)
{
    const std::uint32_t before = m_function->registerCount;
    const Operand operand = hidden(fmt::format("preset {} {}", static_cast<int>(kind), argument));
    if (operand.index == before) {
        m_function->presets.push_back({kind, argument, operand.index});
    }
    return operand;
}

std::optional<Operand> Scope::special(std::string_view name)
{
    static constexpr auto specials = std::to_array<std::pair<std::string_view, Preset>>({
        {"%tid.x", {Preset::ThreadIndex, 0}},      {"%tid.y", {Preset::ThreadIndex, 1}},
        {"%tid.z", {Preset::ThreadIndex, 2}},      {"%ntid.x", {Preset::BlockShape, 0}},
        {"%ntid.y", {Preset::BlockShape, 1}},      {"%ntid.z", {Preset::BlockShape, 2}},
        {"%ctaid.x", {Preset::BlockIndex, 0}},     {"%ctaid.y", {Preset::BlockIndex, 1}},
        {"%ctaid.z", {Preset::BlockIndex, 2}},     {"%nctaid.x", {Preset::GridShape, 0}},
        {"%nctaid.y", {Preset::GridShape, 1}},     {"%nctaid.z", {Preset::GridShape, 2}},
        {"%laneid", {Preset::LaneIndex}},          {"%warpid", {Preset::WarpIndex}},
        {"%lanemask_lt", {Preset::LaneMaskOf, 1}}, {"%lanemask_eq", {Preset::LaneMaskOf, 2}},
        {"%lanemask_le", {Preset::LaneMaskOf, 3}}, {"%lanemask_gt", {Preset::LaneMaskOf, 4}},
        {"%lanemask_ge", {Preset::LaneMaskOf, 6}}, {"%dynamic_smem_size", {Preset::DynamicSmemBytes}},
    });
    for (const auto& [known, value] : specials) {
        if (known == name) {
            return preset(value.kind, value.argument);
        }
    }
    if (name == "_") {
        return hidden("sink");
    }
    return name == "WARP_SZ" ? std::optional(constant(warpSize)) : std::nullopt;
}

} // namespace kc::ptx
