//===- ViewerSources.h - Source files for the viewer ------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_VIEWERSOURCES_H
#define SQTT_LIB_EXPORT_VIEWERSOURCES_H

#include "Support/StagedFolder.h"
#include "Views/Statistics.h"

namespace sqtt {

/// Copies the files that \p Rows name, and lists them in `snapshots.json`. A
/// copy that rocprofv3 made in \p Original is preferred: it is the source that
/// ran.
void writeSnapshots(StagedFolder &Folder, llvm::ArrayRef<StatisticsRow> Rows,
                    llvm::StringRef Original);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_VIEWERSOURCES_H
