#include "core/source/listing.h"

#include "core/base/text.h"

#include <charconv>

namespace kc {
namespace {

bool endsBlock(std::string_view opcode)
{
    return opcode == "BRA" || opcode == "BRX" || opcode == "EXIT" || opcode == "RET";
}

/// Without a predicate. ptxas ends every kernel with a block of only a branch to itself, which nothing reaches.
bool branchesTo(std::string_view line, std::string_view label)
{
    const std::vector<std::string_view> words = split(line, " \t;`()");
    return words.size() == 3 && words[1] == "BRA" && words[2] == label;
}

/// Takes "/*0040*/  @!P0 IMAD.WIDE R2, R0, 0x4, R2 ;".
MachineInstruction instructionOn(std::string_view line, int ptxLine)
{
    const std::vector<std::string_view> words = split(line, " \t;`()");
    const std::size_t first = words.size() > 2 && words[1].starts_with('@') ? 2 : 1;
    const std::string_view opcode = first < words.size() ? words[first].substr(0, words[first].find('.')) : "NOP";
    return {opcode, ptxLine, opcode == "CALL" ? words.back() : ""};
}

} // namespace

Listing parseListing(std::string_view text, const std::string& kernel)
{
    const std::size_t start = text.find("\n.text." + kernel + ":");
    if (start == std::string_view::npos) {
        return {};
    }
    Listing listing{{{}}, {}};
    int ptxLine = 0;
    std::string_view label;
    std::string_view routine;
    for (const std::string_view written : split(text.substr(start, text.find("\n//---", start) - start), "\n")) {
        const std::string_view line = trim(written);
        if (line.starts_with("//##")) {
            ptxLine = 0;
            std::from_chars(line.begin() + (line.rfind(' ') + 1), line.end(), ptxLine);
        } else if (line.ends_with(':')) {
            label = line.substr(0, line.size() - 1);
            routine =
                label.starts_with('$') ? (label.find("__cuda_sm") == std::string_view::npos ? "" : label) : routine;
            listing.blocks.emplace_back();
        } else if (const MachineInstruction instruction = instructionOn(line, ptxLine);
                   !line.starts_with("/*") || instruction.opcode == "NOP" ||
                   (listing.blocks.back().empty() && branchesTo(line, label))) {
            continue;
        } else if (!routine.empty()) {
            ++listing.routines[routine];
        } else {
            listing.blocks.back().push_back(instruction);
            listing.blocks.resize(listing.blocks.size() + (endsBlock(instruction.opcode) ? 1 : 0));
        }
    }
    std::erase_if(listing.blocks, [](const MachineBlock& block) { return block.empty(); });
    return listing;
}

} // namespace kc
