// Scopes round each shape of control flow for which clang makes a cleanup.
#include <hip/hip_runtime.h>
#include <sqtt/markers.h>

extern "C" __global__ void straight(const float *in, float *out) {
  __shared__ float tile[256];
  unsigned t = threadIdx.x;
  sqtt_marker_enter("load");
  tile[t] = in[t];
  __syncthreads();
  sqtt_marker_exit("load");
  SQTT_SCOPE("store");
  out[t] = tile[255 - t];
}

extern "C" __global__ void early_return(float *out, unsigned n) {
  SQTT_SCOPE("guarded");
  if (threadIdx.x >= n)
    return;
  out[threadIdx.x] = 1;
}

extern "C" __global__ void jumps(const int *in, int *out, int n) {
  int sum = 0;
  for (int i = threadIdx.x; i < n; i += 64) {
    SQTT_SCOPE("iteration");
    if (in[i] < 0)
      continue;
    if (in[i] == 7)
      break;
    if (in[i] == 9)
      return;
    sum += in[i];
  }
  out[threadIdx.x] = sum;
}

extern "C" __global__ void nested(const int *in, int *out, int n) {
  SQTT_SCOPE("outer");
  for (int i = 0; i < n; ++i) {
    SQTT_SCOPE("row");
    int sum = 0;
    while (sum < in[i]) {
      SQTT_SCOPE("inner");
      if (in[sum + threadIdx.x] == 3)
        return;
      if (in[sum] == 4)
        break;
      sum += in[sum + 1];
    }
    out[i + threadIdx.x] = sum;
  }
}

extern "C" __global__ void arms(const int *in, int *out) {
  switch (in[threadIdx.x]) {
  case 0: {
    SQTT_SCOPE("zero");
    out[threadIdx.x] = in[3];
    break;
  }
  case 5: {
    SQTT_SCOPE("five");
    if (in[1])
      break;
    out[2 * threadIdx.x] = in[7] * 3;
  }
  default:
    out[9] += 2;
  }
}

static __device__ int search(const int *in, int key) {
  SQTT_SCOPE("search");
  for (int i = 0; i < 100; ++i)
    if (in[i] == key)
      return i;
  return -1;
}

static __device__ int square(const int *in) {
  SQTT_SCOPE("square");
  return *in * *in;
}

extern "C" __global__ void results(const int *in, int *out) {
  out[threadIdx.x] = search(in, threadIdx.x) + square(in + threadIdx.x);
}

// The jump passes the cleanup of a variable, and then that of the scope.
extern "C" __global__ void variables(const int *in, int *out, int n) {
  for (int i = 0; i < n; ++i) {
    SQTT_SCOPE("pass");
    if (in[threadIdx.x] > i) {
      int found = in[i];
      if (found == 9)
        break;
      out[found] = i;
    }
    out[threadIdx.x] = i;
  }
}
