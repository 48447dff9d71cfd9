//===- MatrixCycles.cpp - The table of matrix costs, for tests ------------===//
//
// `sqtt-matrix-cycles PROCESSOR` prints the cycles of each instruction on
// standard input, or "?".
//
//===----------------------------------------------------------------------===//

#include "sqtt/ISA/ParsedInstruction.h"
#include <iostream>

int main(int Argc, char **Argv) {
  auto Format = sqtt::traceFormatOf(Argc == 2 ? Argv[1] : "");
  if (!Format) {
    std::cerr << "usage: sqtt-matrix-cycles PROCESSOR < INSTRUCTIONS\n";
    return 1;
  }
  for (std::string Line; std::getline(std::cin, Line);) {
    auto Cost =
        sqtt::ParsedInstruction(*Format, Line).matrixCost(Argv[1], *Format);
    std::cout << (Cost ? std::to_string(Cost->Cycles) : "?") << '\n';
  }
}
