#include <cstdio>

float sumOfSquaredOnes();

int main() { std::printf("%g\n", sumOfSquaredOnes()); }
