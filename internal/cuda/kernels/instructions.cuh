// The instructions that C++ cannot spell, all of compute capability 8.0. The emulator has its own of each.

#define INLINE __device__ __forceinline__

INLINE char *sharedMemory() {
	extern __shared__ __align__(128) char memory[];
	return memory;
}

INLINE unsigned sharedAddress(const char *pointer) { return (unsigned)__cvta_generic_to_shared(pointer); }

// roundPair rounds two floats to bfloat16, with ties to even.
INLINE unsigned roundPair(float low, float high) {
	unsigned pair;
	asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
	return pair;
}

// startCopy copies 16 bytes to shared memory in the background, or zeros if they are not present. It then reads nothing.
INLINE void startCopy(char *to, const char *from, bool present) {
	asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(sharedAddress(to)), "l"(from), "r"(present ? 16 : 0));
}

INLINE void endCopyGroup() { asm volatile("cp.async.commit_group;"); }

template <int pending> INLINE void awaitCopyGroups() { asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory"); }

// loadFragments gives a warp four 8×8 matrices of bfloat16. Lane 8q + r points at row r of matrix q.
template <bool transposed> INLINE void loadFragments(unsigned (&f)[4], const char *row) {
	if (transposed) {
		asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
		             : "=r"(f[0]), "=r"(f[1]), "=r"(f[2]), "=r"(f[3])
		             : "r"(sharedAddress(row)));
	} else {
		asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
		             : "=r"(f[0]), "=r"(f[1]), "=r"(f[2]), "=r"(f[3])
		             : "r"(sharedAddress(row)));
	}
}

// multiplyFragments adds a 16×16 by 16×8 product to a warp's sums, on the tensor cores.
INLINE void multiplyFragments(float (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
	asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
	    : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
	    : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}
