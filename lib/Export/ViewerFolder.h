//===- ViewerFolder.h - The folder that AMD's viewer opens ------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_VIEWERFOLDER_H
#define SQTT_LIB_EXPORT_VIEWERFOLDER_H

#include "Export/SourceFiles.h"
#include "Support/OverwriteGuard.h"
#include "Views/Survey.h"

namespace sqtt {

/// What the dispatches of one export share.
struct ViewerJob {
  SurveyOptions Waves;
  SourceOptions Sources;
  /// Each export adds the source that it reads to these two.
  OverwriteGuard Guard;
  EmbeddedSources Embedded = {};
};

/// Writes rocprofv3's `ui_output` files into \p Path, whole or not at all. It
/// replaces an earlier export of its own, and no other file.
llvm::Expected<Survey> exportViewerFolder(Capture &Open, ViewerJob &Job,
                                          llvm::StringRef Path);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_VIEWERFOLDER_H
