// Every operation survives its custom form, the generic form and bytecode.

// RUN: sqtt-opt %s | sqtt-opt | FileCheck %s
// RUN: sqtt-opt %s -mlir-print-op-generic | sqtt-opt | FileCheck %s
// RUN: sqtt-opt %s -emit-bytecode | sqtt-opt -verify-roundtrip | FileCheck %s

// CHECK-LABEL: @leaves
func.func @leaves(%a: i32, %b: index, %c: i1, %d: i16, %e: f32) {
  // CHECK-NEXT: sqtt.enter "a \22b\22\0A"{{$}}
  sqtt.enter "a \"b\"\n"
  // CHECK-NEXT: sqtt.point "p" {note}{{$}}
  sqtt.point "p" {note}
  // CHECK-NEXT: sqtt.data "a", %arg0 : i32
  // CHECK-COUNT-4: sqtt.data
  sqtt.data "a", %a : i32
  sqtt.data "b", %b : index
  sqtt.data "c", %c : i1
  sqtt.data "d", %d : i16
  sqtt.data "e", %e : f32
  // CHECK-NEXT: sqtt.exit{{$}}
  sqtt.exit
  return
}

// CHECK-LABEL: @scopes
func.func @scopes(%a: i32, %c: i1) {
  // CHECK-NEXT: sqtt.scope "empty" {
  // CHECK-NEXT: } {note}
  sqtt.scope "empty" {} {note}
  // CHECK-NEXT: sqtt.scope "two" -> (i32, i1) {
  // CHECK-NEXT: sqtt.yield %arg0, %arg1 : i32, i1
  %0:2 = sqtt.scope "two" -> (i32, i1) {
    sqtt.yield %a, %c : i32, i1
  }
  // CHECK: sqtt.scope "blocks" {
  // CHECK-COUNT-2: sqtt.yield
  sqtt.scope "blocks" {
    cf.cond_br %c, ^one, ^other
  ^one:
    sqtt.yield
  ^other:
    sqtt.yield
  }
  return
}
