#include "core/ptx/parse/body.h"

namespace kc::ptx {
namespace {

using Node = std::uint32_t;
using Graph = std::vector<std::vector<Node>>;

Graph successorsOf(const std::vector<Instruction>& code)
{
    Graph successors(code.size());
    for (Node node = 0; node < code.size(); ++node) {
        const Instruction& instruction = code[node];
        const Flow flow = instruction.flow;
        successors[node] = instruction.targets;
        if (instruction.guard || (flow != Flow::Branch && flow != Flow::Return && flow != Flow::Exit)) {
            successors[node].push_back(node + 1);
        }
    }
    return successors;
}

/// Each node's place in reverse postorder, from 1; 0 for one that cannot be reached.
std::vector<Node> reversePostorder(const Graph& successors)
{
    std::vector<Node> places(successors.size());
    std::vector<bool> seen(successors.size());
    auto place = static_cast<Node>(successors.size());
    std::vector<std::pair<Node, std::size_t>> stack{{0, 0}};
    seen[0] = true;
    while (!stack.empty()) {
        auto& [node, visited] = stack.back();
        if (visited == successors[node].size()) {
            places[node] = place--;
            stack.pop_back();
        } else if (const Node next = successors[node][visited++]; !seen[next]) {
            seen[next] = true;
            stack.emplace_back(next, 0);
        }
    }
    return places;
}

/// Where the loop that starts at `header` can be left for; nothing if no loop starts there.
std::vector<Node> loopExits(Node header, const Graph& successors, const Graph& predecessors,
                            const std::vector<Node>& places, std::vector<Node>& loopOf)
{
    std::vector<Node> body{header};
    loopOf[header] = header;
    for (std::size_t done = 0; done < body.size();) {
        for (const Node before : predecessors[body[done++]]) {
            if (places[before] > places[header] && loopOf[before] != header) {
                loopOf[before] = header;
                body.push_back(before);
            }
        }
    }
    std::vector<Node> exits;
    for (const Node node : body) {
        for (const Node next : successors[node]) {
            if (body.size() > 1 && loopOf[next] != header) {
                exits.push_back(next);
            }
        }
    }
    return exits;
}

} // namespace

void rankInstructions(std::vector<Instruction>& code)
{
    const Graph successors = successorsOf(code);
    Graph predecessors(code.size());
    for (Node node = 0; node < code.size(); ++node) {
        for (const Node next : successors[node]) {
            predecessors[next].push_back(node);
        }
    }

    // What a depth-first search visits first ranks last, so each loop's header visits the exits before the body.
    const std::vector<Node> places = reversePostorder(successors);
    std::vector<Node> loopOf(code.size(), static_cast<Node>(code.size()));
    Graph exitsFirst = successors;
    for (Node node = 0; node < code.size(); ++node) {
        if (places[node] != 0) {
            const std::vector<Node> exits = loopExits(node, successors, predecessors, places, loopOf);
            exitsFirst[node].insert(exitsFirst[node].begin(), exits.begin(), exits.end());
        }
    }
    const std::vector<Node> ranks = reversePostorder(exitsFirst);
    for (Node node = 0; node < code.size(); ++node) {
        code[node].rank = ranks[node];
    }
}

} // namespace kc::ptx
