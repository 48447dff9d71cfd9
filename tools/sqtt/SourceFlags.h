//===- SourceFlags.h - Which source a command shows -------------*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_SOURCEFLAGS_H
#define SQTT_TOOLS_SQTT_SOURCEFLAGS_H

#include "Capture/SourceFiles.h"

namespace sqtt {

llvm::Expected<SourceOptions> sourcesFromFlags();

/// Tells the user, on standard error, which files an output holds and which it
/// lacks.
void listSources(const EmbeddedSources &Sources);

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_SOURCEFLAGS_H
