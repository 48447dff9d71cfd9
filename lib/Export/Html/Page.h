//===- Page.h - One HTML file, with its data inside -------------*- C++ -*-===//
//
// All data is compressed and in base64, so no text of a user's is ever markup.
// The page's policy lets only its own script run, and forbids every request.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EXPORT_HTML_PAGE_H
#define SQTT_LIB_EXPORT_HTML_PAGE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <map>

namespace sqtt {

class Page {
public:
  /// Fails if LLVM was built without zlib.
  static llvm::Error checkSupport();

  /// Returns the number by which the script asks for \p Bytes. Equal parts are
  /// stored once.
  size_t addPart(llvm::StringRef Bytes);
  size_t addPart(llvm::json::Object Fields);
  /// The script begins with the part \p Index.
  void write(llvm::raw_ostream &OS, size_t Index) const;

private:
  std::map<std::string, size_t> Parts;
};

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_HTML_PAGE_H
