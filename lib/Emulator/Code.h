//===- Code.h - The instructions that waves have reached --------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_CODE_H
#define SQTT_LIB_EMULATOR_CODE_H

#include "Emulator/Launch.h"
#include "Support/Disassembler.h"
#include "sqtt/Decoder/Code.h"
#include <unordered_map>

namespace sqtt::emulator {

struct Decoded {
  std::string Text;
  CodeInfo Info;
  /// Null if it is not emulated.
  Action Run;
};

class Code {
public:
  explicit Code(const KernelLaunch &Of);

  /// Null outside the code object.
  const Decoded *at(uint64_t Pc);
  TraceFormat format() const { return Format; }

private:
  Action bind(llvm::StringRef Text, uint32_t Word) const;

  const KernelLaunch &Of;
  TraceFormat Format;
  Disassembler Reader;
  std::unordered_map<uint64_t, Decoded> Known;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_CODE_H
