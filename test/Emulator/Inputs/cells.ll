; The kernel whose counts profile_cells.py works out. Thread T of each group reads word T.
target triple = "amdgcn-amd-amdhsa"

@__profn_k = private constant [1 x i8] c"k"
@__profn_leaf = private constant [4 x i8] c"leaf"

define internal i32 @leaf(i32 %x) noinline {
  call void @llvm.instrprof.increment(ptr @__profn_leaf, i64 2, i32 1, i32 0)
  %square = mul i32 %x, %x
  ret i32 %square
}

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  call void @llvm.instrprof.increment(ptr @__profn_k, i64 1, i32 10, i32 0)
  %odd = trunc i32 %x to i1
  %one = zext i1 %odd to i64
  call void @llvm.instrprof.increment.step(ptr @__profn_k, i64 1, i32 10, i32 1, i64 %one)
  %step = zext i32 %x to i64
  call void @llvm.instrprof.increment.step(ptr @__profn_k, i64 1, i32 10, i32 2, i64 %step)
  %many = icmp ugt i32 %n, 2
  br i1 %many, label %uniform, label %done

uniform:
  %i = phi i32 [ 0, %entry ], [ %i.next, %join ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %join ]
  call void @llvm.instrprof.increment(ptr @__profn_k, i64 1, i32 10, i32 3)
  %above = icmp ugt i32 %x, %i
  br i1 %above, label %divergent, label %join

divergent:
  %j = phi i32 [ %i, %uniform ], [ %j.next, %back ]
  call void @llvm.instrprof.increment(ptr @__profn_k, i64 1, i32 10, i32 4)
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, %x
  br i1 %again, label %back, label %outer

back:
  call void @llvm.instrprof.increment(ptr @__profn_k, i64 1, i32 10, i32 9)
  br label %divergent

; Two loops of known length: this tests at the top, and the inner one at the bottom.
outer:
  %a = phi i32 [ 0, %divergent ], [ %a.next, %inner.done ]
  call void @llvm.instrprof.increment(ptr @__profn_k, i64 1, i32 10, i32 7)
  %a.more = icmp ult i32 %a, 3
  br i1 %a.more, label %inner, label %left

inner:
  %b = phi i32 [ 0, %outer ], [ %b.next, %inner ]
  call void @llvm.instrprof.increment(ptr @__profn_k, i64 1, i32 10, i32 8)
  %b.next = add i32 %b, 1
  %b.more = icmp ult i32 %b.next, 5
  br i1 %b.more, label %inner, label %inner.done

inner.done:
  %a.next = add i32 %a, 1
  br label %outer

left:
  call void @llvm.instrprof.increment(ptr @__profn_k, i64 1, i32 10, i32 5)
  %square = call i32 @leaf(i32 %j.next)
  br label %join

join:
  %term = phi i32 [ 1, %uniform ], [ %square, %left ]
  %sum.next = add i32 %sum, %term
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %uniform, label %done

done:
  %result = phi i32 [ 0, %entry ], [ %sum.next, %join ]
  call void @llvm.instrprof.increment(ptr @__profn_k, i64 1, i32 10, i32 6)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %to
  ret void
}
