//===- LLVMDiagnostics.cpp - LLVM's diagnostics as MLIR's -----------------===//

#include "Conversion/LLVMDiagnostics.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Function.h"

using namespace mlir;
using namespace sqtt;

static Location placeOf(const llvm::DiagnosticInfoWithLocationBase &Info,
                        Operation *Module) {
  if (llvm::DiagnosticLocation Place = Info.getLocation();
      Place.isValid() && Place.getLine())
    return FileLineColLoc::get(Module->getContext(), Place.getAbsolutePath(),
                               Place.getLine(), Place.getColumn());
  Operation *Function =
      SymbolTable::lookupSymbolIn(Module, Info.getFunction().getName());
  return (Function ? Function : Module)->getLoc();
}

bool DiagnosticBridge::handleDiagnostics(const llvm::DiagnosticInfo &Info) {
  Location Loc = Module->getLoc();
  std::string Message;
  if (const auto *Problem = dyn_cast<llvm::DiagnosticInfoUnsupported>(&Info)) {
    Loc = placeOf(*Problem, Module);
    Message = Problem->getMessage().str();
  } else if (const auto *Remark =
                 dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&Info)) {
    Loc = placeOf(*Remark, Module);
    Message = Remark->getMsg();
  } else {
    llvm::raw_string_ostream OS(Message);
    llvm::DiagnosticPrinterRawOStream Printer(OS);
    Info.print(Printer);
  }
  if (Info.getSeverity() == llvm::DS_Error)
    emitError(Loc, Message);
  else if (Info.getSeverity() == llvm::DS_Warning)
    emitWarning(Loc, Message);
  else
    emitRemark(Loc, Message);
  return true;
}
