//===- profile.h - Write the profile counters of a HIP program --*- C++ -*-===//
//
// It needs only HIP's runtime. docs/tasks/profile.md shows its use.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_PROFILE_H
#define SQTT_PROFILE_H

#ifdef __HIP__
#include <hip/hip_runtime.h>
#else
#include <hip/hip_runtime_api.h>
#endif

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace sqtt {
namespace detail {

/// Where a unit's counters lie on the device. The passes fill it in.
struct BlobPlace {
  unsigned long long Address, Size;
};
using PlaceReader = hipError_t (*)(BlobPlace &);

/// One for each unit that includes this header.
inline std::vector<PlaceReader> &placeReaders() {
  static std::vector<PlaceReader> Readers;
  return Readers;
}

inline std::string describe(const char *Call, hipError_t Status) {
  return std::string(Call) + " failed: " + hipGetErrorString(Status);
}

/// Copies the counters from the device to \p Path. \p Blobs maps the address of
/// each unit's counters to their size.
inline std::string writeBlobs(const std::string &Path,
                              const std::map<const void *, size_t> &Blobs) {
  if (Blobs.empty())
    return "there are no counters: compile the kernels with the plugin and "
           "SQTT_PROFILE_GENERATE=1";
  hipError_t Status = hipDeviceSynchronize();
  if (Status != hipSuccess)
    return describe("hipDeviceSynchronize", Status);
  std::vector<char> Bytes;
  for (const auto &Blob : Blobs) {
    Bytes.resize(Bytes.size() + Blob.second);
    Status = hipMemcpy(Bytes.data() + Bytes.size() - Blob.second, Blob.first,
                       Blob.second, hipMemcpyDeviceToHost);
    if (Status != hipSuccess)
      return describe("hipMemcpy", Status);
  }
  std::string Partial = Path + "." + std::to_string(getpid()) + ".partial";
  std::FILE *File = std::fopen(Partial.c_str(), "wb");
  struct stat Earlier;
  if (File && stat(Path.c_str(), &Earlier) == 0)
    fchmod(fileno(File), Earlier.st_mode & 0777);
  bool IsWritten =
      File && std::fwrite(Bytes.data(), Bytes.size(), 1, File) == 1;
  IsWritten &= File && std::fclose(File) == 0;
  if (IsWritten && std::rename(Partial.c_str(), Path.c_str()) == 0)
    return "";
  std::string Problem = "cannot write '" + Path + "': " + std::strerror(errno);
  std::remove(Partial.c_str());
  return Problem;
}

} // namespace detail

/// Waits for the current device, and writes all that it has counted so far, for
/// each unit of the program that includes this header. Returns what went wrong,
/// or an empty string; a failure leaves the file as it was.
inline std::string writeProfile(const std::string &Path) {
  std::map<const void *, size_t> Blobs;
  for (detail::PlaceReader Read : detail::placeReaders()) {
    detail::BlobPlace Place = {0, 0};
    hipError_t Status = Read(Place);
    if (Status != hipSuccess)
      return detail::describe("hipMemcpyFromSymbol", Status);
    if (Place.Size) // NOLINTNEXTLINE(performance-no-int-to-ptr): the device's.
      Blobs[reinterpret_cast<const void *>(Place.Address)] = Place.Size;
  }
  return detail::writeBlobs(Path, Blobs);
}

/// The same for a module that was loaded from the \p Size bytes at \p Image,
/// which are searched for the names of its counters, and so must not be
/// compressed.
inline std::string writeProfile(const std::string &Path, hipModule_t Module,
                                const void *Image, size_t Size) {
  const std::string Bytes(static_cast<const char *>(Image), Size),
      Prefix = "__sqtt_profile_";
  const size_t Digits = 16;
  std::set<std::string> Names;
  for (size_t At = Bytes.find(Prefix); At != std::string::npos;
       At = Bytes.find(Prefix, At + 1))
    Names.insert(Bytes.substr(At, Prefix.size() + Digits));
  // A bundle also has the names of other processors' code.
  std::map<const void *, size_t> Blobs;
  std::string Problem;
  for (const std::string &Name : Names) {
    hipDeviceptr_t Address = nullptr;
    size_t Length = 0;
    hipError_t Status =
        hipModuleGetGlobal(&Address, &Length, Module, Name.c_str());
    if (Status == hipSuccess)
      Blobs[Address] = Length;
    else
      Problem = Name + ": " + detail::describe("hipModuleGetGlobal", Status);
  }
  return Blobs.empty() && !Problem.empty() ? Problem
                                           : detail::writeBlobs(Path, Blobs);
}

} // namespace sqtt

#ifdef __HIP__
static __device__ sqtt::detail::BlobPlace SqttProfileHandle;

__attribute__((unused)) static hipError_t
sqttReadProfileHandle(sqtt::detail::BlobPlace &Place) {
  return hipMemcpyFromSymbol(&Place, HIP_SYMBOL(SqttProfileHandle),
                             sizeof Place, 0, hipMemcpyDeviceToHost);
}

#ifndef __HIP_DEVICE_COMPILE__
static const bool SqttProfileIsListed __attribute__((unused)) =
    (sqtt::detail::placeReaders().push_back(sqttReadProfileHandle), true);
#endif
#endif

#endif // SQTT_PROFILE_H
