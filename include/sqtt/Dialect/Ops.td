//===- Ops.td - The sqtt dialect ---------------------------*- tablegen -*-===//

#ifndef SQTT_DIALECT_OPS_TD
#define SQTT_DIALECT_OPS_TD

include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/Properties.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def SQTT_Dialect : Dialect {
  let name = "sqtt";
  let cppNamespace = "::sqtt";
  let summary = "Markers in an AMD GPU's thread trace";
  let description = [{
    A marker is a word that a wave sends to the thread trace. These operations
    say where and under what name; the LLVM passes choose the ids and the
    instructions.

    Each writes to a resource of its own, so it is never dead, common or
    invariant, and aliases no memory. None is equivalent to another, so blocks
    that hold markers are not merged: a wave that took both arms of a branch
    would then send two enters and one exit.

    A marker does not keep pure operations from moving past it.
  }];
  let dependentDialects = ["::mlir::cf::ControlFlowDialect",
                           "::mlir::scf::SCFDialect"];
}

def SQTT_Trace : Resource<"::sqtt::TraceResource">;
defvar SQTT_WritesTrace = MemoryEffects<[MemWrite<SQTT_Trace>]>;

def SQTT_Identity : Property<"::sqtt::MarkerIdentity"> {
  let convertToAttribute = "return ::mlir::UnitAttr::get($_ctxt);";
  let convertFromAttribute = "(void)$_storage; return ::mlir::success();";
  let hashProperty = "::llvm::hash_code(0)";
  let readFromMlirBytecode = "(void)$_storage;";
  let writeToMlirBytecode = "(void)$_storage;";
  let defaultValue = "{}";
}

def SQTT_Name : ConfinedAttr<StrAttr, [AttrConstraint<
  CPred<"!::llvm::cast<::mlir::StringAttr>($_self).empty()">,
  "that is not empty">]>;

def SQTT_Payload : AnyTypeOf<[Index, F32, Type<
  CPred<[{$_self.isSignlessInteger() && $_self.getIntOrFloatBitWidth() >= 1 &&
          $_self.getIntOrFloatBitWidth() <= 32}]>,
  "signless integer of at most 32 bits">]>;

class SQTT_Marker<string mnemonic, list<Trait> traits = []>
    : Op<SQTT_Dialect, mnemonic, traits # [SQTT_WritesTrace]>;

def SQTT_ScopeOp : SQTT_Marker<"scope", [
    DeclareOpInterfaceMethods<RegionBranchOpInterface,
                              ["getRegionInvocationBounds"]>,
    NoRegionArguments, RecursiveMemoryEffects]> {
  let summary = "A named region";
  let description = [{
    Enters a scope, runs the region once, and exits. The region may have several
    blocks, but control leaves it only through `sqtt.yield`, and the one exit
    comes after that. So the scope balances in every wave.

    ```mlir
    %sum = sqtt.scope "add" -> f32 {
      %0 = arith.addf %a, %b : f32
      sqtt.yield %0 : f32
    }
    ```

    A region of one block may leave out a yield of nothing.
  }];
  let arguments = (ins SQTT_Name:$name, SQTT_Identity:$nomerge);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region MinSizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def SQTT_YieldOp : Op<SQTT_Dialect, "yield",
    [HasParent<"ScopeOp">, Pure, ReturnLike, Terminator]> {
  let summary = "The end of a scope's region";
  let description = "Its operands become the results of the `sqtt.scope`.";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

class SQTT_Leaf<string mnemonic, string syntax> : SQTT_Marker<mnemonic> {
  let assemblyFormat = syntax # " `` custom<Identity>($nomerge) attr-dict";
}

def SQTT_EnterOp : SQTT_Leaf<"enter", "$name"> {
  let summary = "Opens a scope";
  let description = [{
    For a scope that is no region. A wave runs both arms of a branch on which
    its lanes disagree, so exit where they are together again. The LLVM passes
    warn of scopes that may not balance.

    ```mlir
    sqtt.enter "load"
    ```
  }];
  let arguments = (ins SQTT_Name:$name, SQTT_Identity:$nomerge);
}

def SQTT_ExitOp : SQTT_Leaf<"exit", ""> {
  let summary = "Closes the innermost scope";
  let description = [{
    ```mlir
    sqtt.exit
    ```
  }];
  let arguments = (ins SQTT_Identity:$nomerge);
}

def SQTT_PointOp : SQTT_Leaf<"point", "$name"> {
  let summary = "A named instant";
  let description = [{
    ```mlir
    sqtt.point "ready"
    ```
  }];
  let arguments = (ins SQTT_Name:$name, SQTT_Identity:$nomerge);
}

def SQTT_DataOp : SQTT_Marker<"data"> {
  let summary = "A named instant with a value";
  let description = [{
    Sends the first active lane's value as 32 bits: an integer extended with
    zeros, the low bits of an index, or the bits of an `f32`.

    ```mlir
    sqtt.data "row", %row : index
    ```
  }];
  let arguments = (ins SQTT_Name:$name, SQTT_Payload:$value,
                       SQTT_Identity:$nomerge);
  let assemblyFormat = [{
    $name `,` $value `` custom<Identity>($nomerge) attr-dict `:` type($value)
  }];
}

#endif // SQTT_DIALECT_OPS_TD
