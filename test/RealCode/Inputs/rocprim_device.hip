// The kernels behind rocPRIM's device-wide algorithms.

#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>
#include <rocprim/device/device_select.hpp>

void instantiate(void *Scratch, size_t Bytes, int *In, int *Out, bool *Flags, size_t Count) {
  (void)rocprim::reduce(Scratch, Bytes, In, Out, Count);
  (void)rocprim::inclusive_scan(Scratch, Bytes, In, Out, Count);
  (void)rocprim::select(Scratch, Bytes, In, Flags, Out, Out, Count);
}
