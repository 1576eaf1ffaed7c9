// Threads move and compute eight neighbouring values at a time, which is 16 bytes of bfloat16.

#define UNROLLED _Pragma("unroll")

struct alignas(16) Eight {
	float at[8];

	Eight() = default;
	INLINE Eight(float x) {
		UNROLLED for (int i = 0; i < 8; i++) at[i] = x;
	}
};

template <class F> INLINE Eight eightOf(F f) {
	Eight result;
	UNROLLED for (int i = 0; i < 8; i++) result.at[i] = f(i);
	return result;
}

INLINE Eight operator+(Eight a, Eight b) {
	return eightOf([&](int i) { return a.at[i] + b.at[i]; });
}

INLINE Eight operator-(Eight a, Eight b) {
	return eightOf([&](int i) { return a.at[i] - b.at[i]; });
}

INLINE Eight operator*(Eight a, Eight b) {
	return eightOf([&](int i) { return a.at[i] * b.at[i]; });
}

INLINE float total(Eight x) {
	return ((x.at[0] + x.at[1]) + (x.at[2] + x.at[3])) + ((x.at[4] + x.at[5]) + (x.at[6] + x.at[7]));
}

INLINE Eight sigmoid(Eight x) {
	return eightOf([&](int i) { return 1 / (1 + expf(fminf(-x.at[i], 50))); });
}

INLINE Eight silu(Eight x) { return x * sigmoid(x); }

INLINE Eight siluSlope(Eight x) {
	Eight s = sigmoid(x);
	return s * (1 + x * (1 - s));
}

// Each row is padded with zeros to a multiple of eight. An absent matrix reads as zeros, and ignores what is stored.
struct Matrix {
	char *data;
	int rows, cols, stride;
	int bytes; // of an element: 4 for float32, 2 for bfloat16 and 0 if absent

	INLINE bool present() const { return bytes != 0; }

	template <class T = float> INLINE T *at(int row, int col = 0) const {
		return (T *)(data + ((long long)row * stride + col) * bytes);
	}

	// load has no branch, so that several loads can be in flight.
	INLINE Eight load(int row, int col, bool inside = true) const {
		const uint4 *from = at<uint4>(row, col);
		uint4 first = {}, second = {};
		if (inside && bytes >= 2) first = from[0];
		if (inside && bytes == 4) second = from[1];
		unsigned words[8] = {first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w};
		return eightOf([&](int i) {
			unsigned widened = i % 2 ? words[i / 2] & 0xffff0000 : words[i / 2] << 16;
			return __uint_as_float(bytes == 4 ? words[i] : widened);
		});
	}

	INLINE void store(int row, int col, Eight x) const {
		const float *v = x.at;
		if (bytes == 4) {
			at<float4>(row, col)[0] = {v[0], v[1], v[2], v[3]};
			at<float4>(row, col)[1] = {v[4], v[5], v[6], v[7]};
		} else if (bytes == 2) {
			*at<uint4>(row, col) = {roundPair(v[0], v[1]), roundPair(v[2], v[3]), roundPair(v[4], v[5]), roundPair(v[6], v[7])};
		}
	}

	INLINE void set(int row, int col, float x) const {
		if (bytes == 4) {
			*at(row, col) = x;
		} else {
			*at<unsigned short>(row, col) = roundPair(x, 0);
		}
	}

	// eachEight shares the matrix out among the threads of so many blocks.
	template <class F> INLINE void eachEight(F visit, unsigned blocks = gridDim.x) const {
		unsigned across = (cols + 7) / 8;
		for (unsigned k = blockIdx.x * blockDim.x + threadIdx.x; k < rows * across; k += blocks * blockDim.x) {
			visit(k / across, k % across * 8);
		}
	}
};
