struct Copy {
	Matrix to, alsoTo, from;

	INLINE void run() const {
		to.eachEight([&](int row, int col) {
			Eight x = from.load(row, col);
			to.store(row, col, x);
			alsoTo.store(row, col, x);
		});
	}
};
KERNEL(copy, Copy, 256)

// A row of lists is a count, a word of padding, and then that many entries.
struct Scatter {
	Matrix dense, lists;

	struct Entry {
		int index;
		float weight;
	};

	INLINE void run() const {
		int row = warpInGrid();
		if (row >= dense.rows) return;
		for (int col = 8 * lane(); col < dense.cols; col += 8 * 32) dense.store(row, col, 0);
		__syncwarp();
		const Entry *entries = lists.at<Entry>(row);
		for (int k = 1 + lane(); k <= entries[0].index; k += 32) dense.set(row, entries[k].index, entries[k].weight);
	}
};
KERNEL(scatter, Scatter, 256)

struct SwiGLU {
	Matrix y, x;

	INLINE void run() const {
		y.eachEight([&](int row, int col) { y.store(row, col, silu(x.load(row, col)) * x.load(row, y.cols + col)); });
	}
};
KERNEL(swiGLU, SwiGLU, 256)

struct SwiGLUBackward {
	Matrix dx, dy, x;

	INLINE void run() const {
		dy.eachEight([&](int row, int col) {
			Eight gate = x.load(row, col), value = x.load(row, dy.cols + col), above = dy.load(row, col);
			dx.store(row, col, above * value * siluSlope(gate));
			dx.store(row, dy.cols + col, above * silu(gate));
		});
	}
};
KERNEL(swiGLUBackward, SwiGLUBackward, 256)
