//===- CommonFields.h - Records that many views have ------------*- C++ -*-===//

#ifndef SQTT_TRACEANALYSIS_COMMONFIELDS_H
#define SQTT_TRACEANALYSIS_COMMONFIELDS_H

#include "sqtt/Table/Fields.h"
#include "sqtt/TraceAnalysis/DispatchInfo.h"
#include "sqtt/TraceAnalysis/Slice.h"

namespace sqtt {

struct Cost;
class Distribution;

/// The field `schema_version`.
const Fields<NoContext> &versionFields();

/// It is null for an unknown pc.
const Fields<Pc> &pcFields();
/// It is null for a frame without a file.
const Fields<SourceFrame> &sourceFields();
const Fields<Cost> &costFields();
/// It is null for a distribution without values.
const Fields<Distribution> &distributionFields();
const Fields<Diagnostic> &diagnosticFields();
const Fields<Slice> &sliceFields();
/// What every view says of its dispatch: which waves it covers, and what was
/// lost.
const Fields<DispatchInfo> &dispatchFields();

} // namespace sqtt

#endif // SQTT_TRACEANALYSIS_COMMONFIELDS_H
