// What the kernels take from CUDA and from kernels/instructions.cuh, for the CPU.

#include <array>
#include <cmath>

#define EMULATED
#define INLINE inline
#define __global__
#define __shared__ static
#define __align__(bytes) alignas(bytes)
#define __launch_bounds__(...)

// These are aligned as the GPU demands, so that the compiler's sanitiser can report an access that is not.
struct alignas(8) int2 {
	int x, y;
};
struct alignas(8) float2 {
	float x, y;
};
struct alignas(16) float4 {
	float x, y, z, w;
};
struct alignas(16) uint4 {
	unsigned x, y, z, w;
};

static float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }

static float rsqrtf(float x) noexcept { return 1 / sqrtf(x); }

template <class T> static T __shfl_xor_sync(unsigned, T x, int step) {
	acrossWarp(x, [&](T *values, int lane) { x = values[lane ^ step]; });
	return x;
}

static char *sharedMemory() {
	alignas(128) static char memory[96 << 10];
	return memory;
}

static unsigned roundPair(float low, float high) {
	auto round = [](float x) {
		unsigned bits = __builtin_bit_cast(unsigned, x);
		return x == x ? (bits + 0x7fff + (bits >> 16 & 1)) >> 16 : 0x7fff;
	};
	return round(low) | round(high) << 16;
}

static void startCopy(char *to, const char *from, bool present) { *(uint4 *)to = present ? *(const uint4 *)from : uint4{}; }

static void endCopyGroup() {}

template <int pending> static void awaitCopyGroups() {}

// Of an 8×8 matrix, lane 4g + t holds the elements (g, 2t) and (g, 2t + 1).
template <bool transposed> static void loadFragments(unsigned (&f)[4], const char *row) {
	acrossWarp((const unsigned short *)row, [&](const unsigned short **rows, int lane) {
		for (int q = 0; q < 4; q++) {
			auto at = [&](int i, int j) -> unsigned { return transposed ? rows[8 * q + j][i] : rows[8 * q + i][j]; };
			f[q] = at(lane / 4, lane % 4 * 2) | at(lane / 4, lane % 4 * 2 + 1) << 16;
		}
	});
}

static void multiplyFragments(float (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
	using Held = std::array<unsigned, 6>;
	auto dot = [](unsigned x, unsigned y) {
		return __uint_as_float(x << 16) * __uint_as_float(y << 16) + __uint_as_float(x & 0xffff0000) * __uint_as_float(y & 0xffff0000);
	};
	acrossWarp(Held{a[0], a[1], a[2], a[3], b0, b1}, [&](Held *held, int lane) {
		for (int i = 0; i < 4; i++) {
			const Held *row = held + lane / 4 * 4, *col = held + (lane % 4 * 2 + i % 2) * 4;
			for (int t = 0; t < 4; t++) c[i] += dot(row[t][i / 2], col[t][4]) + dot(row[t][2 + i / 2], col[t][5]);
		}
	});
}
