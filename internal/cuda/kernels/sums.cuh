struct Sum {
	Matrix parts, x;
	int squared;

	INLINE void run() const {
		if ((int)blockIdx.x >= parts.cols) return;
		float sum = 0;
		auto add = [&](int row, int col) {
			Eight terms = x.load(row, col);
			sum += total(squared ? terms * terms : terms);
		};
		x.eachEight(add, parts.cols);
		sum = blockSum(sum);
		if (threadIdx.x == 0) *parts.at(0, blockIdx.x) = sum;
	}
};
KERNEL(sum, Sum, 256)

// A block takes 32 columns, with four threads across them and 64 down.
struct SumRows {
	Matrix sums, x;

	INLINE void run() const {
		__shared__ Eight partial[64][4];
		int first = 32 * blockIdx.x, down = threadIdx.x / 4, across = threadIdx.x % 4;
		if (first >= x.cols) return;
		int col = first + 8 * across;
		Eight sum = 0;
		for (int row = down; row < x.rows; row += 8 * 64) {
			UNROLLED for (int k = 0; k < 8; k++) sum = sum + x.load(row + 64 * k, col, row + 64 * k < x.rows && col < x.cols);
		}
		partial[down][across] = sum;
		__syncthreads();
		int own = threadIdx.x;
		if (own >= 32 || first + own >= x.cols) return;
		float whole = 0;
		for (int k = 0; k < 64; k++) whole += partial[k][own / 8].at[own % 8];
		*sums.at(0, first + own) = whole;
	}
};
KERNEL(sumRows, SumRows, 256)
