//===- ViewerSources.h - Source files for the viewer ------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_ROCPROFV3_VIEWERSOURCES_H
#define SQTT_LIB_EXPORT_ROCPROFV3_VIEWERSOURCES_H

#include "Capture/SourceFiles.h"
#include "Support/Files/StagedFolder.h"
#include "TraceAnalysis/Hotspots/Statistics.h"

namespace sqtt {

/// Copies the source files that \p Rows name, as far as \p Sources has their
/// text. Lists them in `snapshots.json`, and adds them to \p Embedded.
void writeSnapshots(StagedFolder &Folder, llvm::ArrayRef<StatisticsRow> Rows,
                    SourceFiles &Sources, EmbeddedSources &Embedded);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_ROCPROFV3_VIEWERSOURCES_H
