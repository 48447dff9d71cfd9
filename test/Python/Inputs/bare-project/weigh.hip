#include <sqtt/markers.h>

__attribute__((device)) int weigh(int value) {
  SQTT_SCOPE("weigh");
  return 3 * value + 1;
}
