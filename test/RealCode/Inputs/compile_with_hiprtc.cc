// Compiles standard input with hipRTC and the flags given, and writes the code
// object to standard output.
#include <hip/hiprtc.h>
#include <iostream>
#include <iterator>
#include <string>

int main(int Argc, const char **Argv) {
  std::string Source(std::istreambuf_iterator<char>(std::cin), {});
  hiprtcProgram Program;
  hiprtcCreateProgram(&Program, Source.c_str(), "kernel.hip", 0, nullptr,
                      nullptr);
  bool Failed =
      hiprtcCompileProgram(Program, Argc - 1, Argv + 1) != HIPRTC_SUCCESS;
  size_t Size = 0;
  (Failed ? hiprtcGetProgramLogSize : hiprtcGetCodeSize)(Program, &Size);
  std::string Bytes(Size, '\0');
  (Failed ? hiprtcGetProgramLog : hiprtcGetCode)(Program, Bytes.data());
  (Failed ? std::cerr : std::cout) << Bytes;
  return Failed;
}
