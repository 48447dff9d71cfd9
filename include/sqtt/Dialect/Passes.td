//===- Passes.td - Passes that plant and remove markers ----*- tablegen -*-===//

#ifndef SQTT_DIALECT_PASSES_TD
#define SQTT_DIALECT_PASSES_TD

include "mlir/Pass/PassBase.td"

def ScopeLoopsPass : Pass<"sqtt-scope-loops"> {
  let summary = "Put scopes round loops or their iterations";
  let description = [{
    Marks `scf.for`, `scf.while`, `scf.parallel`, `scf.forall` and any other
    loop-like operation in GPU code. An iteration's scope has its loop's name
    and ` iteration`.
  }];
  let options = [
    ListOption<"Depths", "depth", "int",
      "Only these depths: 1 is an outermost loop, -1 an innermost one">,
    Option<"Loops", "loops", "bool", "true", "Mark each loop as a whole">,
    Option<"Iterations", "iterations", "bool", "false", "Mark each iteration">,
    Option<"InductionVariable", "induction-variable", "bool", "false",
      "Send the induction variables as data at the start of each iteration">,
  ];
  let dependentDialects = ["::sqtt::SQTTDialect", "::mlir::arith::ArithDialect"];
}

def ScopeFunctionsPass : Pass<"sqtt-scope-functions"> {
  let summary = "Put scopes round the bodies of functions";
  let description = [{
    The scope has the function's name, and stays when the function is inlined.
    A function with several returns is given one.
  }];
  let options = [
    ListOption<"Names", "names", "std::string", "Only these functions">,
    Option<"Kernels", "kernels", "bool", "true", "Mark kernels too">,
  ];
  let dependentDialects = ["::sqtt::SQTTDialect"];
}

def ScopeOpsPass : Pass<"sqtt-scope-ops"> {
  let summary = "Put scopes round the operations that are named";
  let description = [{
    As in `-sqtt-scope-ops=ops=amdgpu.mfma,gpu.barrier`. A terminator cannot be
    marked, nor can an operation in a region that is not control flow.
  }];
  let options = [
    ListOption<"Names", "ops", "std::string", "The operations' full names">,
  ];
  let dependentDialects = ["::sqtt::SQTTDialect"];
}

def FlattenScopesPass : Pass<"sqtt-flatten-scopes"> {
  let summary = "Turn each sqtt.scope into sqtt.enter and sqtt.exit";
  let description = [{
    For passes that do not look into unknown regions, such as bufferisation.
  }];
}

def StripMarkersPass : Pass<"sqtt-strip-markers"> {
  let summary = "Remove all markers";
  let description = "The content of a scope takes its place.";
}

#endif // SQTT_DIALECT_PASSES_TD
