//===- CodeObject.h - A code object, with its debug information -*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODEOBJECT_H
#define SQTT_LIB_CAPTURE_CODEOBJECT_H

#include "Capture/CodeText.h"
#include "Capture/DebugInfo.h"
#include "Capture/Discovery.h"
#include "Support/Disassembler.h"
#include "sqtt/Decoder/CodeImage.h"
#include "sqtt/Format/Funcmap.h"
#include "llvm/ADT/StringMap.h"

namespace sqtt {

class CodeObject final : public CodeText {
public:
  /// The error names the file.
  static llvm::Expected<std::shared_ptr<CodeObject>> open(ObjectFile Source);
  CodeObject(InputFile File, CodeImage Image, std::string Processor);
  ~CodeObject() override;

  const CodeImage &image() const { return Image; }
  /// Empty if neither the header nor the user names one.
  const std::string &processor() const { return Processor; }
  bool canRunOn(TraceFormat Format) const {
    return Processor.empty() || traceFormatOf(Processor) == Format;
  }
  /// Read on first use; empty if it has none.
  const ParsedFuncmap &funcmap();
  /// The whole file.
  llvm::StringRef contents() const;

  const std::string &name() const override { return File.name(); }
  std::optional<CodeInfo> classify(TraceFormat Format,
                                   uint64_t Address) const override {
    return classifyEncoding(Format, Image.codeAt(Address));
  }
  std::optional<FunctionRange> functionAt(uint64_t Address) const override;
  std::string text(TraceFormat Format, uint64_t Address) override;
  /// The same, for waves of \p WaveSize lanes. An encoding does not say whether
  /// a mask of lanes takes one register or two.
  std::string text(TraceFormat Format, uint64_t Address, unsigned WaveSize);
  /// The lanes of the waves that run \p Address, if the object says.
  std::optional<unsigned> waveSizeAt(TraceFormat Format, uint64_t Address);
  std::vector<SourceFrame> frames(uint64_t Address) override;

  /// Null until frames() was called.
  const DebugInfo *debugInfo() const { return Lines.get(); }

private:
  InputFile File;
  CodeImage Image;
  std::string Processor;
  std::optional<Disassembler> Printer, Wave64Printer;
  /// By kernel. The empty name has the size that all of them share, if any.
  std::optional<llvm::StringMap<unsigned>> WaveSizes;
  std::optional<ParsedFuncmap> Markers;
  std::unique_ptr<DebugInfo> Lines;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODEOBJECT_H
