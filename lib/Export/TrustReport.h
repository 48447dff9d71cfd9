//===- TrustReport.h - The report of sqtt info ------------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_TRUSTREPORT_H
#define SQTT_LIB_EXPORT_TRUSTREPORT_H

#include "Views/Trust.h"

namespace sqtt {

void printTrustText(llvm::raw_ostream &OS, llvm::ArrayRef<Trust> Dispatches,
                    unsigned Width);
void printTrustJson(llvm::raw_ostream &OS, llvm::ArrayRef<Trust> Dispatches);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_TRUSTREPORT_H
