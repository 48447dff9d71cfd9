//===- RecordWriter.h - Records, as lines or as JSON ------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_DUMP_RECORDWRITER_H
#define SQTT_LIB_EXPORT_DUMP_RECORDWRITER_H

#include "sqtt/TraceAnalysis/CommonFields.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// As text a record is one line: its kind, then `name=value` for each field. As
/// JSON it is an object with the same names, in an array called `records`.
class RecordWriter {
public:
  RecordWriter(llvm::raw_ostream &OS, bool AsJson);

  /// \p Indent sets the line off as part of the record before it.
  RecordWriter &begin(llvm::StringRef Kind, bool Indent = false);
  RecordWriter &number(llvm::StringRef Name, int64_t Value);
  /// Writes a number that text leaves out if it is 0.
  RecordWriter &nonZero(llvm::StringRef Name, int64_t Value);
  RecordWriter &hex(llvm::StringRef Name, uint64_t Value);
  RecordWriter &word(llvm::StringRef Name, llvm::StringRef Value);
  /// Writes a field that has one form for text, which is left out if it is
  /// empty, and another for JSON.
  RecordWriter &field(llvm::StringRef Name, llvm::StringRef Text,
                      const llvm::json::Value &Value);
  /// Writes a field that text shows after a `#` at the end of the line, unless
  /// it is empty.
  RecordWriter &comment(llvm::StringRef Name, llvm::StringRef Text);
  void end();

  /// Ends the document. JSON gets the fields of \p Trailer too.
  void finish(const llvm::json::Object &Trailer);
  bool isJson() const { return Json.has_value(); }

private:
  llvm::raw_ostream &OS;
  std::optional<llvm::json::OStream> Json;
};

/// These agree with pcFields() and diagnosticFields(), for streamed documents.
llvm::json::Value toJson(Pc PC);
llvm::json::Array toJson(llvm::ArrayRef<Diagnostic> Diagnostics);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_DUMP_RECORDWRITER_H
