//===- GpuCode.cpp - Which operations run on a GPU ------------------------===//
//
// Operations are known by name here, because the headers of their dialects take
// longer to compile than this library.
//
//===----------------------------------------------------------------------===//

#include "Dialect/GpuCode.h"
#include "sqtt/Dialect/Ops.h"

using namespace mlir;

static bool isNamed(Operation *Op, StringRef Name) {
  return Op->getName().getStringRef() == Name;
}

bool sqtt::isKernel(Operation *Function) {
  if (Function->hasAttr("gpu.kernel") || Function->hasAttr("rocdl.kernel"))
    return true;
  std::string Convention;
  if (Attribute CallingConv = Function->getAttr("CConv"))
    llvm::raw_string_ostream(Convention) << CallingConv;
  return StringRef(Convention).contains("amdgpu_kernel");
}

bool sqtt::isGpuCode(Operation *Op) {
  bool IsInKernel = false;
  for (; Op; Op = Op->getParentOp()) {
    if (isNamed(Op, "gpu.module")) {
      auto Targets = Op->getAttrOfType<ArrayAttr>("targets");
      return !Targets || Targets.empty() ||
             llvm::any_of(Targets, [](Attribute Target) {
               return Target.getDialect().getNamespace() == "rocdl";
             });
    }
    if (isNamed(Op, "builtin.module"))
      if (auto Triple = Op->getAttrOfType<StringAttr>("llvm.target_triple");
          Triple && Triple.strref().starts_with("amdgcn"))
        return true;
    IsInKernel = IsInKernel || isNamed(Op, "gpu.launch") ||
                 (isa<FunctionOpInterface>(Op) && isKernel(Op));
  }
  return IsInKernel;
}
