// Counts the waves and instructions of a raw trace. It links no LLVM.

#include <fstream>
#include <iostream>
#include <sqtt/Decoder/Decoder.h>
#include <sstream>

namespace {
struct Counter : sqtt::TraceConsumer {
  size_t Waves = 0, Instructions = 0;

  void onWave(sqtt::Wave &W) override {
    ++Waves;
    Instructions += W.Instructions.size();
  }
};
} // namespace

int main(int Argc, char **Argv) {
  std::ifstream File(Argc == 2 ? Argv[1] : "", std::ios::binary);
  if (!File) {
    std::cerr << "usage: count-waves TRACE.att\n";
    return 1;
  }
  std::ostringstream Content;
  Content << File.rdbuf();
  std::string Trace = Content.str();

  Counter Count;
  sqtt::TraceSummary Summary =
      sqtt::decodeTrace({Trace.data(), Trace.size()}, Count);
  if (!Summary.Header) {
    std::cerr << Argv[1] << ": " << Summary.Problem << '\n';
    return 1;
  }
  std::cout << "waves: " << Count.Waves
            << ", instructions: " << Count.Instructions << '\n';
}
