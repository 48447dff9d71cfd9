//===- WithoutMlir.cpp - sqtt-opt in a build that has no MLIR -------------===//

#include "Invocation.h"

int sqtt::runOnMlir(Invocation &) {
  printMessage({llvm::DS_Error, "",
                "this build cannot read MLIR; build with MLIR 22 and "
                "-DSQTT_WITH_MLIR=ON"});
  return 1;
}
