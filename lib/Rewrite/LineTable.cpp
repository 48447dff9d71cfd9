//===- LineTable.cpp - Source lines for the new code ----------------------===//

#include "Rewrite/LineTable.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace llvm::dwarf;
using namespace sqtt;
using namespace sqtt::rewrite;

/// Version 4 keeps its strings in place, and so needs only three sections.
constexpr uint16_t Version = 4;

template <typename Number> static std::string encoded(Number Value) {
  std::string Bytes(sizeof Value, '\0');
  support::endian::write(Bytes.data(), Value, endianness::little);
  return Bytes;
}

static std::string withLength(const std::string &Contents) {
  return encoded<uint32_t>(Contents.size()) + Contents;
}

namespace {
class LineProgram {
public:
  explicit LineProgram(uint64_t Begin) : Address(Begin) {
    OS << '\0' << char(9) << char(DW_LNE_set_address) << encoded(Begin);
  }

  void addRow(uint64_t At, const SourceFrame &Frame) {
    // A row of line 0 may name any file.
    unsigned NewFile =
        Frame.File.empty()
            ? File
            : Files.insert({Frame.File, Files.size() + 1}).first->second;
    if (HasRow && NewFile == File && Frame.Line == Line)
      return;
    advanceTo(At);
    OS << char(DW_LNS_set_file);
    encodeULEB128(File = NewFile, OS);
    OS << char(DW_LNS_advance_line);
    encodeSLEB128(int64_t(Frame.Line) - std::exchange(Line, Frame.Line), OS);
    OS << char(DW_LNS_copy);
    HasRow = true;
  }

  bool hasLines() const { return !Files.empty(); }

  /// Returns the whole table.
  std::string finish(uint64_t End) {
    advanceTo(End);
    OS << '\0' << char(1) << char(DW_LNE_end_sequence);
    // After the sizes of instructions and the parameters of special opcodes
    // come the operand counts of the standard opcodes, and no folders.
    std::string Header = {
        1, 1, 1, 0, 1, DW_LNS_set_isa + 1, 0, 1, 1, 1, 1, 0, 0, 0,
        1, 0, 0, 1, 0};
    for (const std::string &Path : make_first_range(Files))
      Header += Path + std::string(4, '\0');
    return withLength(encoded(Version) + withLength(Header + '\0') + Program);
  }

private:
  void advanceTo(uint64_t At) {
    OS << char(DW_LNS_advance_pc);
    encodeULEB128(At - std::exchange(Address, At), OS);
  }

  std::string Program;
  raw_string_ostream OS{Program};
  MapVector<std::string, unsigned, StringMap<unsigned>> Files;
  uint64_t Address;
  unsigned File = 1, Line = 1;
  bool HasRow = false;
};
} // namespace

Error rewrite::addLineTable(ElfEditor &Elf, const NewCode &Code,
                            const CodeImage &Original, DebugInfo &Debug) {
  std::map<StringRef, std::string> Sections;
  for (StringRef Name :
       {".debug_line", ".debug_abbrev", ".debug_info", ".debug_aranges"})
    if (Error Err = Elf.section(Name).moveInto(Sections[Name]))
      return Err;
  std::string &Lines = Sections[".debug_line"],
              &Abbreviations = Sections[".debug_abbrev"],
              &Units = Sections[".debug_info"],
              &Ranges = Sections[".debug_aranges"];
  if (Lines.empty())
    return Error::success();

  LineProgram Program(Code.Address);
  for (const OriginRun &Run : Code.Origins.Runs)
    for (uint64_t At = Run.Address;
         At < Run.Address + (Run.IsPlanted ? 1 : Run.Size); At += 4)
      if (uint64_t Origin = Run.originOf(At); Code.Moved.count(Origin)) {
        std::vector<SourceFrame> Frames =
            Debug.frames(Origin, Original.codeAt(Origin));
        Program.addRow(At, Frames.empty() ? SourceFrame() : Frames.front());
      }
  if (!Program.hasLines())
    return Error::success();

  std::string Extent =
      encoded(Code.Address) + encoded<uint64_t>(Code.Bytes.size());
  if (!Ranges.empty())
    Ranges += withLength(
        encoded<uint16_t>(2) + encoded<uint32_t>(Units.size()) +
        std::string{8, 0, 0, 0, 0, 0} + Extent + std::string(16, '\0'));
  Units +=
      withLength(encoded(Version) + encoded<uint32_t>(Abbreviations.size()) +
                 std::string{8, 1} + "sqtt instrument" + '\0' +
                 encoded<uint32_t>(Lines.size()) + Extent);
  Abbreviations += {1,
                    DW_TAG_compile_unit,
                    DW_CHILDREN_no,
                    DW_AT_name,
                    DW_FORM_string,
                    DW_AT_stmt_list,
                    DW_FORM_sec_offset,
                    DW_AT_low_pc,
                    DW_FORM_addr,
                    DW_AT_high_pc,
                    DW_FORM_data8,
                    0,
                    0,
                    0};
  Lines += Program.finish(Code.Address + Code.Bytes.size());
  for (const auto &[Name, Contents] : Sections)
    if (!Contents.empty())
      Elf.setSection(Name, Contents);
  return Error::success();
}
