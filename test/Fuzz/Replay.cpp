//===- Replay.cpp - Run a fuzz target on files, without libFuzzer ---------===//

#include "Fuzz.h"
#include <fstream>
#include <iterator>
#include <vector>

int main(int Argc, char **Argv) {
  for (int I = 1; I < Argc; ++I) {
    std::ifstream File(Argv[I], std::ios::binary);
    if (!File) {
      std::fprintf(stderr, "error: cannot open %s\n", Argv[I]);
      return 1;
    }
    std::vector<uint8_t> Input(std::istreambuf_iterator<char>(File), {});
    LLVMFuzzerTestOneInput(Input.data(), Input.size());
    std::fprintf(stderr, "Executed %s\n", Argv[I]);
  }
  return 0;
}
