// Sums over a warp or a block. Every thread takes part, and gets the same result.

INLINE int lane() { return threadIdx.x % 32; }

INLINE int warpInGrid() { return (blockIdx.x * blockDim.x + threadIdx.x) / 32; }

template <class T> INLINE T warpSum(T x) {
	UNROLLED for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
	return x;
}

// warpSumOf is Σ term(k) over k < count.
template <class F> INLINE auto warpSumOf(int count, F term) {
	decltype(term(0)) sum = 0;
	for (int k = lane(); k < count; k += 32) sum += term(k);
	return warpSum(sum);
}

template <class F> INLINE float warpMaxOf(int count, F term) {
	float peak = -1e38f;
	for (int k = lane(); k < count; k += 32) peak = fmaxf(peak, term(k));
	UNROLLED for (int step = 16; step > 0; step /= 2) peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, step));
	return peak;
}

// A Softmax keeps its peak apart from its sum, which a large peak would round away.
struct Softmax {
	float peak, sum;

	template <class F> INLINE Softmax(int count, F logit) {
		peak = warpMaxOf(count, logit);
		sum = warpSumOf(count, [&](int k) { return expf(logit(k) - peak); });
	}

	INLINE float of(float logit) const { return expf(logit - peak) / sum; }
	INLINE float logSum() const { return peak + logf(sum); }
};

INLINE float blockSum(float x) {
	__shared__ float byWarp[32];
	x = warpSum(x);
	__syncthreads();
	if (lane() == 0) byWarp[threadIdx.x / 32] = x;
	__syncthreads();
	return warpSum(lane() < (int)blockDim.x / 32 ? byWarp[lane()] : 0);
}
