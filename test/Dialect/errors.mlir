// RUN: sqtt-opt %s -split-input-file -verify-diagnostics

func.func @wide(%a: i64) {
  // expected-error @+1 {{must be index or 32-bit float or signless integer of at most 32 bits, but got 'i64'}}
  sqtt.data "a", %a : i64
  return
}

// -----

func.func @vector(%a: vector<2xi16>) {
  // expected-error @+1 {{but got 'vector<2xi16>'}}
  sqtt.data "a", %a : vector<2xi16>
  return
}

// -----

func.func @point() {
  // expected-error @+1 {{string attribute that is not empty}}
  sqtt.point ""
  return
}

// -----

func.func @scope() {
  // expected-error @+1 {{string attribute that is not empty}}
  sqtt.scope "" {}
  return
}

// -----

func.func @yields_nothing() {
  // expected-error @+2 {{has 0 operands, but region successor needs 1}}
  // expected-note @+1 {{branch point}}
  %0 = sqtt.scope "a" -> i32 {}
  return
}

// -----

func.func @yields_another_type(%a: f32) {
  // expected-error @+2 {{'f32' should match successor input type}}
  // expected-note @+1 {{branch point}}
  %0 = sqtt.scope "a" -> i32 { sqtt.yield %a : f32 }
  return
}

// -----

llvm.func @returns_from_inside() {
  sqtt.scope "a" {
    // expected-error @+1 {{would leave a sqtt.scope without its exit}}
    llvm.return
  }
  llvm.return
}

// -----

func.func @stray() {
  // expected-error @+1 {{expects parent op 'sqtt.scope'}}
  sqtt.yield
}
