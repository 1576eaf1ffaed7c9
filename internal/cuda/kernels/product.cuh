// What the two products share: their operands, and the steps that are fused onto their sums.

enum { transposeA = 2, transposeB = 4 }; // as in kernel.Mode

struct Product {
	Matrix c, active;
	Matrix a, b, bias, slopeAt, addend;
	float scale, addendScale, diagonal;
	int mode;

	// A factor's rows are deep if they run along the summed index.
	INLINE bool deepA() const { return mode & transposeA; }
	INLINE bool deepB() const { return !(mode & transposeB); }
	INLINE int depth() const { return deepA() ? a.rows : a.cols; }

	// corner is where the block's square of the result starts, with x the row.
	INLINE int2 corner(int side) const {
		int across = (c.cols + side - 1) / side;
		return {(int)blockIdx.x / across * side, (int)blockIdx.x % across * side};
	}

	// finish takes eight sums in each of some rows, which are so far apart.
	template <int count> INLINE void finish(Eight (&sums)[count], int first, int apart, int col) const {
		if (col >= c.cols) return;
		auto row = [&](int k) { return first + k * apart; };
		Eight offsets = bias.load(0, col);
		UNROLLED for (int k = 0; k < count; k++) sums[k] = sums[k] * scale + offsets;
		if (slopeAt.present()) {
			UNROLLED for (int k = 0; k < count; k++) sums[k] = sums[k] * siluSlope(slopeAt.load(row(k), col, row(k) < c.rows));
		}
		if (addend.present()) {
			UNROLLED for (int k = 0; k < count; k++) sums[k] = sums[k] + addend.load(row(k), col, row(k) < c.rows) * addendScale;
		}
		UNROLLED for (int k = 0; k < count; k++) {
			if (row(k) >= c.rows) break;
			if (diagonal != 0) sums[k] = sums[k] + eightOf([&](int i) { return col + i == row(k) ? diagonal : 0; });
			c.store(row(k), col, sums[k]);
			if (active.present()) active.store(row(k), col, silu(sums[k]));
		}
	}
};
