//===- CodeUnit.h - The code that is rewritten together ---------*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_CODEUNIT_H
#define SQTT_LIB_REWRITE_CODEUNIT_H

#include "Assembly/AsmSequence.h"
#include "Rewrite/Effects.h"
#include "Support/Objects/Disassembler.h"
#include "sqtt/Decoder/CodeImage.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <map>

namespace sqtt::rewrite {

/// Reads the instructions of an object for one size of wave.
class InstructionReader final : public CodeSource {
public:
  InstructionReader(const CodeImage &Image, Target Arch);

  std::optional<CodeInfo> describe(TraceFormat Format, Pc Inst) override {
    return classifyEncoding(Format, Image.codeAt(Inst.Address));
  }
  llvm::StringRef bytesAt(uint64_t Address, const CodeInfo &Info) const;
  /// Returns null if LLVM does not know the instruction.
  const Effects *effectsAt(uint64_t Address, const CodeInfo &Info);
  TraceFormat format() const { return Arch.Processor->traceFormat(); }

  const CodeImage &Image;
  const Target Arch;

private:
  Disassembler Printer;
  llvm::StringMap<std::optional<Effects>> ByEncoding;
};

struct UnitInstruction {
  uint64_t Address = 0;
  llvm::StringRef Bytes;
  const Effects *Does = nullptr;
  /// Where it branches to or what it calls directly, if that is known.
  std::optional<uint32_t> Target = {};
  /// Whether the next instruction of the unit may follow it.
  bool FallsThrough = false;
  bool IsTarget = false;
  /// A kernel begins here, or a function that others may call.
  bool BeginsKernel = false, BeginsFunction = false;
  /// No code may stand between it and the instruction before it.
  bool IsGlued = false;
  /// Unless it is 0, the instruction must stay this far from its kernel's
  /// entry.
  uint32_t FixedOffset = 0;

  bool isEntry() const { return BeginsKernel || BeginsFunction; }
  /// Whether it returns, or jumps where only the running code knows.
  bool leavesUnseen() const {
    return Does->Class == InstClass::IndirectJump && !Target;
  }
};

/// An address that `s_getpc` and two additions compute. The members other than
/// `Value` are indices of instructions.
struct ComputedAddress {
  uint32_t GetPc = 0, AddLow = 0, AddHigh = 0;
  uint64_t Value = 0;
  /// The `s_setpc` or `s_swappc` that follows at once, and goes there.
  std::optional<uint32_t> Jump = {};
};

struct KernelEntry {
  uint64_t Address = 0;
  /// Hardware that preloads the arguments enters PreloadBytes later.
  bool Preloads = false;

  static constexpr uint32_t PreloadBytes = 256;
};

/// A kernel, or all the functions of an object with the kernels that may call
/// them. It has the instructions that control can reach, in order of address.
struct CodeUnit {
  static constexpr size_t MaxInstructions = 1 << 21;

  /// The error says what was not understood, and where.
  static llvm::Expected<CodeUnit> read(InstructionReader &Reader,
                                       llvm::ArrayRef<KernelEntry> Kernels,
                                       llvm::ArrayRef<uint64_t> Functions);

  std::optional<uint32_t> indexOf(uint64_t Address) const;
  /// What may run next within the function. A call leads to what follows it.
  llvm::SmallVector<uint32_t, 2> successors(uint32_t Index) const;

  std::vector<UnitInstruction> Code;
  std::vector<ComputedAddress> Addresses;
  /// If the unit has computed jumps, this is the rest of its functions' code.
  /// It is not copied, so a jump to it runs the original.
  std::vector<UnitInstruction> Unreached;
};

/// Returns the error for the instruction at \p Address. \p Problem goes on from
/// "the instruction at ...".
llvm::Error notUnderstood(uint64_t Address, const llvm::Twine &Problem);

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_CODEUNIT_H
