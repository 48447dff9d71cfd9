//===- CodeObject.h - A code object, with its debug information -*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODE_CODEOBJECT_H
#define SQTT_LIB_CAPTURE_CODE_CODEOBJECT_H

#include "Capture/Code/CodeText.h"
#include "Capture/Code/DebugInfo.h"
#include "Support/Objects/Disassembler.h"
#include "sqtt/Capture/Discovery.h"
#include "sqtt/Decoder/CodeImage.h"
#include "sqtt/Format/Funcmap.h"
#include "sqtt/Format/Origins.h"
#include "llvm/ADT/StringMap.h"

namespace sqtt {

/// An ELF file with GPU code. Its debug information, its funcmap and the
/// disassembler are each set up on first use.
class CodeObject final : public CodeText {
public:
  /// The error names the file.
  static llvm::Expected<std::shared_ptr<CodeObject>> open(ObjectFile Source);
  CodeObject(InputFile File, CodeImage Image, std::string Processor);
  ~CodeObject() override;

  const CodeImage &image() const { return Image; }
  /// Returns "" if neither the ELF header nor the user names a processor.
  const std::string &processor() const { return Processor; }
  bool canRunOn(TraceFormat Format) const {
    return Processor.empty() || traceFormatOf(Processor) == Format;
  }
  /// Returns an empty funcmap if the object has none.
  const ParsedFuncmap &funcmap();
  /// Returns an empty map unless `sqtt instrument` wrote the object.
  const OriginMap &origins() const { return Origins; }
  /// Returns the bytes of the whole file.
  llvm::StringRef contents() const;

  const std::string &name() const override { return File.name(); }
  std::optional<CodeInfo> classify(TraceFormat Format,
                                   uint64_t Address) const override {
    return classifyEncoding(Format, Image.codeAt(Address));
  }
  std::optional<FunctionRange> functionAt(uint64_t Address) const override;
  std::string text(TraceFormat Format, uint64_t Address) override;
  /// Prints the instruction for waves of \p WaveSize lanes. An encoding does
  /// not say whether a lane mask takes one register or two.
  std::string text(TraceFormat Format, uint64_t Address, unsigned WaveSize);
  /// Returns the size of the waves that run \p Address, if the object states
  /// it.
  std::optional<unsigned> waveSizeAt(TraceFormat Format, uint64_t Address);
  std::vector<SourceFrame> frames(uint64_t Address) override;

  DebugInfo &openDebugInfo();
  /// Returns null until that, or frames(), has been called.
  const DebugInfo *debugInfo() const { return Debug.get(); }

private:
  InputFile File;
  CodeImage Image;
  std::string Processor;
  OriginMap Origins;
  std::optional<Disassembler> Printer, Wave64Printer;
  /// The wave size of each kernel. If they all agree, so does the empty name.
  std::optional<llvm::StringMap<unsigned>> WaveSizes;
  std::optional<ParsedFuncmap> CachedFuncmap;
  std::unique_ptr<DebugInfo> Debug;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODE_CODEOBJECT_H
