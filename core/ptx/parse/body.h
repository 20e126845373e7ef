#pragma once

#include "core/ptx/parse/scope.h"

namespace kc::ptx {

/// Reads a function's body, braces included, into instructions that are ready to run.
void parseBody(Lexer& lexer, Scope& scope, Function& function);

/// Gives each instruction its rank. PTX does not mark where diverged lanes meet again; they do if the lowest rank
/// always runs first, since a join ranks after all that leads to it, and a loop's exits after its body.
void rankInstructions(std::vector<Instruction>& code);

/// Lowers the costs of the instructions that ptxas folds away or merges.
void foldLikePtxas(Function& function, const Module& module);

} // namespace kc::ptx
