// Instruments IR as a compiler on another version of LLVM would: it hands over
// bytes and gets bytes back, and never sees a module of ours.

#include <llvm/Support/MemoryBuffer.h>
#include <sqtt/Driver/Driver.h>

using namespace llvm;

int main(int Argc, char **Argv) {
  if (Argc != 3) {
    errs() << "usage: instrument-bytes KERNEL.ll PROCESSOR\n";
    return 1;
  }
  ExitOnError Check(std::string(Argv[1]) + ": ");
  std::unique_ptr<MemoryBuffer> Input =
      Check(errorOrToExpected(MemoryBuffer::getFile(Argv[1])));

  sqtt::DriverOptions Opts;
  Opts.Processor = Argv[2];
  Opts.Overrides.Barriers = true;
  Opts.PortableText = true;
  sqtt::DriverResult Result = sqtt::runDriver(*Input, Opts);
  for (const sqtt::DriverMessage &Message : Result.Messages)
    errs() << Message.str() << '\n';
  outs() << Result.Output;
  return Result.hasErrors() ? 1 : 0;
}
