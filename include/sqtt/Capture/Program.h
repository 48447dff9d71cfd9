//===- Program.h - All the code of one dispatch -----------------*- C++ -*-===//

#ifndef SQTT_CAPTURE_PROGRAM_H
#define SQTT_CAPTURE_PROGRAM_H

#include "sqtt/Capture/Discovery.h"
#include "sqtt/Capture/Source.h"
#include "sqtt/Decoder/Code.h"
#include "sqtt/Decoder/Markers.h"

namespace sqtt {

class CodeObject;

/// Maps the pcs of a trace to instructions, functions and source lines. The
/// code comes from code objects, each opened when a pc first needs it, or else
/// from rocprofv3's `code.json`. Capture::code() returns the program of a
/// dispatch. Every method may be called from several threads at once.
class Program : public CodeSource, public FuncmapSource {
public:
  /// Returns the instruction in LLVM's syntax, or "" if its code is missing.
  virtual std::string text(Pc Inst) = 0;
  /// Returns the source positions of an instruction, innermost inlined function
  /// first. There are none if the code has no line information.
  virtual std::vector<SourceFrame> frames(Pc Inst) = 0;
  /// Returns whether the code object that contains \p Inst has any StaticScope.
  virtual bool hasStaticScopes(Pc Inst) = 0;
  /// Returns the function that contains \p Inst. Its address can be compared
  /// with that of \p Inst.
  virtual std::optional<FunctionRange> functionAt(Pc Inst) = 0;
  /// Returns the funcmap of the code object that contains \p Entry, with the
  /// problems met in parsing it, or null if there is no such object.
  virtual const ParsedFuncmap *parsedFuncmapAt(Pc Entry) = 0;

  /// Returns the name of the file that supplies the code at \p Inst, or "" if
  /// none does.
  virtual std::string originOf(Pc Inst) = 0;
  /// Returns the difference between the address of \p Inst and the address of
  /// the same instruction in its code object.
  virtual uint64_t baseOf(Pc Inst) = 0;
  /// Returns the code object that contains \p Inst, or null if there is none.
  /// That class is private to the toolkit's own libraries.
  virtual const CodeObject *objectOf(Pc Inst) = 0;

  // The methods below report on the pcs that have been looked up so far.

  /// Returns one entry for each line table read by frames() that names \p Path.
  virtual std::vector<CompiledSource> compiledSources(llvm::StringRef Path) = 0;
  /// Returns the objects that the user placed by id or address, and in which no
  /// pc has been found.
  virtual std::vector<ObjectFile> unusedUserObjects() = 0;
  /// Returns the problems with code objects, such as a stale or unreadable one.
  /// Their order does not depend on the order in which objects were opened.
  virtual std::vector<Diagnostic> diagnostics() = 0;
  /// Returns a warning for each object in which frames() met damaged DWARF.
  virtual std::vector<Diagnostic> debugInfoDiagnostics() = 0;
};

} // namespace sqtt

#endif // SQTT_CAPTURE_PROGRAM_H
