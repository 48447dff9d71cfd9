//===- Code.h - What stitching needs to know of code ------------*- C++ -*-===//

#ifndef SQTT_DECODER_CODE_H
#define SQTT_DECODER_CODE_H

#include "sqtt/Decoder/Records.h"
#include "sqtt/Decoder/TraceFormat.h"
#include <vector>

namespace sqtt {

/// A class of instructions that leave the same tokens and move the pc alike.
enum class InstClass : uint8_t {
  /// Not an instruction that this library knows.
  Unknown,
  Scalar,
  /// Reads or sets a mode of the wave.
  ScalarControl,
  ScalarMemory,
  Vector,
  /// `v_mov_b64` from gfx12 on, which takes two cycles.
  VectorMove64,
  /// A move to or from an accumulation register.
  Accumulator,
  Matrix,
  /// A matrix instruction and the load of its scales, in one encoding.
  ScaledMatrix,
  /// Buffer, image and tensor instructions.
  VectorMemory,
  /// Flat, global and scratch instructions.
  Flat,
  Lds,
  Branch,
  ConditionalBranch,
  /// A branch whose token does not say whether it was taken.
  SubvectorLoop,
  DirectCall,
  IndirectCall,
  IndirectJump,
  /// A wait for a counter of memory operations.
  Wait,
  Immediate,
  Message,
  /// An immediate or a message; no real trace has shown which.
  ImmediateOrMessage,
  Barrier,
  BarrierSignal,
  BarrierWait,
  /// Leaves no record.
  Silent,
  Trap,
  End,
  /// Fills the space after a function, and never runs.
  Padding,
};

std::string_view nameOf(InstClass Class);

/// The role of an instruction in the sequence that computes a function's
/// address: `s_getpc`, and then the addition of a literal.
enum class PcArithmetic : uint8_t { None, GetPc, AddLiteral };

/// All that stitching needs to know of one instruction.
struct CodeInfo {
  InstClass Class = InstClass::Unknown;
  /// The length in bytes, or 0 if it is not known.
  uint8_t Size = 0;
  PcArithmetic Role = PcArithmetic::None;
  /// The SGPR that PcArithmetic writes, or that an indirect call or jump reads.
  uint8_t Register = 0;
  /// The bytes from the end of a direct branch or call to its target, or the
  /// literal that is added.
  int32_t Operand = 0;
};

/// Classifies the instruction at the start of \p Code by its bits. Unlike a
/// disassembler, this accepts unused fields that are not zero. Returns nothing
/// if \p Code ends within the instruction.
std::optional<CodeInfo> classifyEncoding(TraceFormat Format, Bytes Code);

/// Classifies an instruction of \p Size bytes by its text, in LLVM's syntax.
CodeInfo classifyText(TraceFormat Format, std::string_view Text, unsigned Size);

/// Supplies a stitcher with instructions. It is asked for each address once.
class CodeSource {
public:
  virtual ~CodeSource() = default;
  /// Returns nothing if there is no code at \p Inst.
  virtual std::optional<CodeInfo> describe(TraceFormat Format, Pc Inst) = 0;
  /// Returns \p Inst with its Pc::Displacement and Pc::IsPlanted.
  virtual Pc withDisplacement(Pc Inst) { return Inst; }
};

/// The instructions that a stitcher has met, indexed by Instruction::code().
/// Indices stay valid as it grows. The first few stand for no instruction.
class CodeTable {
public:
  size_t size() const { return Pcs.size(); }
  const Pc &pc(uint32_t Index) const { return Pcs[Index]; }
  const CodeInfo &info(uint32_t Index) const { return Infos[Index]; }

protected:
  std::vector<Pc> Pcs;
  std::vector<CodeInfo> Infos;
};

} // namespace sqtt

#endif // SQTT_DECODER_CODE_H
