//===- CodeImage.h - The code of an ELF file --------------------*- C++ -*-===//

#ifndef SQTT_DECODER_CODEIMAGE_H
#define SQTT_DECODER_CODEIMAGE_H

#include "sqtt/Decoder/Code.h"

namespace sqtt {

class CodeImageReader;

/// The instructions and functions of a code object. It trusts little of the ELF
/// header, which some runtimes leave nearly blank, and it views the file's
/// bytes without copying them.
class CodeImage {
public:
  struct Section {
    uint64_t Address = 0;
    Bytes Code;
  };
  struct Function {
    std::string_view Name;
    uint64_t Address = 0, Size = 0;
  };

  /// Returns nothing if \p File is no AMDGPU code object; \p Problem says why.
  static std::optional<CodeImage> read(Bytes File, std::string &Problem);

  /// Returns the processor's number in the ELF header, or 0 if it names none.
  unsigned machine() const { return Machine; }
  /// Returns the object's size in memory, as a trace's load record gives it, or
  /// 0 if it has no segments.
  uint64_t loadSize() const { return LoadSize; }
  /// The sections and the functions are both sorted by address.
  const std::vector<Section> &sections() const { return Sections; }
  const std::vector<Function> &functions() const { return Functions; }

  /// Returns the sections that hold funcmaps. A linked object has at most one.
  const std::vector<Bytes> &funcmaps() const { return Funcmaps; }

  /// Returns the section that an OriginMap reads, which may be empty.
  Bytes origins() const { return Origins; }

  /// Returns the code from \p Address to the end of its section. It is empty if
  /// there is no code at that address.
  Bytes codeAt(uint64_t Address) const;
  /// Returns the function that holds \p Address, or null.
  const Function *functionAt(uint64_t Address) const;

private:
  friend class CodeImageReader;

  unsigned Machine = 0;
  uint64_t LoadSize = 0;
  std::vector<Section> Sections;
  std::vector<Function> Functions;
  std::vector<Bytes> Funcmaps;
  Bytes Origins;
};

} // namespace sqtt

#endif // SQTT_DECODER_CODEIMAGE_H
