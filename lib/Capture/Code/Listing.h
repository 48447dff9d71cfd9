//===- Listing.h - Code from rocprofv3's code.json --------------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODE_LISTING_H
#define SQTT_LIB_CAPTURE_CODE_LISTING_H

#include "Capture/Code/CodeText.h"
#include "llvm/Support/Error.h"
#include <map>
#include <memory>

namespace sqtt {

/// The disassembly that rocprofv3's `code.json` holds of one code object. It
/// covers only the functions that waves entered.
class Listing final : public CodeText {
public:
  using ById = std::map<uint64_t, std::shared_ptr<Listing>>;
  /// The error names the file.
  static llvm::Expected<ById> read(llvm::StringRef Path);

  /// Returns the first address at which \p Other differs from this listing.
  std::optional<uint64_t> firstDifference(TraceFormat Format,
                                          CodeText &Other) const;

  const std::string &name() const override { return Path; }
  std::optional<CodeInfo> classify(TraceFormat Format,
                                   uint64_t Address) const override;
  std::optional<FunctionRange> functionAt(uint64_t Address) const override;
  std::string text(TraceFormat Format, uint64_t Address) override;
  std::vector<SourceFrame> frames(uint64_t Address) override;

private:
  struct Row {
    std::string Text, Source;
  };
  std::string Path;
  std::map<uint64_t, Row> Rows;
  std::map<uint64_t, std::string> Labels;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODE_LISTING_H
