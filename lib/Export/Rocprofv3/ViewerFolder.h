//===- ViewerFolder.h - The folder that AMD's viewer opens ------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_ROCPROFV3_VIEWERFOLDER_H
#define SQTT_LIB_EXPORT_ROCPROFV3_VIEWERFOLDER_H

#include "Capture/SourceFiles.h"
#include "Support/Files/OverwriteGuard.h"
#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

/// What the dispatches of one export share.
struct ViewerJob {
  DecodeOptions Waves;
  SourceOptions Sources;
  /// Each export adds the source files that it reads to these two.
  OverwriteGuard Guard;
  EmbeddedSources Embedded = {};
};

/// Writes rocprofv3's `ui_output` files into \p Path, whole or not at all. It
/// replaces the files of an earlier export, and no others.
llvm::Expected<DispatchInfo>
exportViewerFolder(Capture &TheCapture, ViewerJob &Job, llvm::StringRef Path);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_ROCPROFV3_VIEWERFOLDER_H
