//===- Passes.td - From the dialect to a code object -------*- tablegen -*-===//

#ifndef SQTT_CONVERSION_PASSES_TD
#define SQTT_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertSQTTToLLVMPass : Pass<"convert-sqtt-to-llvm"> {
  let summary = "Lower markers to the placeholders of the LLVM passes";
  let description = [{
    Each marker becomes an `llvm.inline_asm` with its location. A marker outside
    GPU code is an error. `convert-gpu-to-rocdl` and `convert-to-llvm` do the
    same by themselves.
  }];
  let options = [
    Option<"IndexBitwidth", "index-bitwidth", "unsigned", "0",
      "The width of index; 0 takes it from the data layout">,
  ];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def ModuleToBinaryPass : Pass<"sqtt-module-to-binary"> {
  let summary = "Instrument each gpu.module, and compile it to a gpu.binary";
  let description = [{
    Takes the place of `gpu-module-to-binary`, which would leave the
    placeholders as comments. For each `#rocdl.target` it links the libraries,
    runs `sqtt-early`, LLVM's optimiser and `sqtt-late`, and compiles. A module
    that has only other targets is left alone.
  }];
  let options = [
    Option<"Markers", "markers", "std::string", "",
      "Options of the LLVM passes, as in instrument-barriers;scope-cu=-1">,
    Option<"Format", "format", "std::string", "\"fatbin\"",
      "fatbin or bin for a code object, isa for assembly, llvm for bitcode">,
    Option<"Toolkit", "toolkit", "std::string", "",
      "ROCm's folder, for its device libraries and linker">,
    ListOption<"Libraries", "l", "std::string", "Bitcode files to link">,
  ];
}

#endif // SQTT_CONVERSION_PASSES_TD
