//===- ViewerFolder.h - The folder that AMD's viewer opens ------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_VIEWERFOLDER_H
#define SQTT_LIB_EXPORT_VIEWERFOLDER_H

#include "Views/Survey.h"

namespace sqtt {

/// Writes rocprofv3's `ui_output` files into \p Path, whole or not at all. It
/// replaces an earlier export of its own, and no other file.
llvm::Expected<Survey> exportViewerFolder(Capture &Open,
                                          const SurveyOptions &Options,
                                          llvm::StringRef Path);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_VIEWERFOLDER_H
