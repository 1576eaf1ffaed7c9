// A product of bfloat16 factors, on the tensor cores. A block takes 128×128 of the result, and each of
// its four warps 64×64. Two more steps of 64 along the depth are being copied while one is multiplied.

constexpr int stages = 3, tileBytes = 128 * 64 * 2;

// A factor's tile is 128 lines of 128 bytes. A line runs along the factor's rows, so a deep factor has
// two squares of 64. The eight pieces of each line are permuted, so that a fragment meets every bank once.
template <bool deep> struct Factor {
	Matrix m;
	int corner;

	static INLINE int place(int line, int piece) { return 128 * line + 16 * (piece ^ line % 8); }

	// copy starts a quarter of the tile that begins at a depth.
	INLINE void copy(char *tile, int from, int quarter) const {
		int line = threadIdx.x / 8, piece = threadIdx.x % 8;
		int row = (deep ? from : corner) + line, col = (deep ? corner : from) + 8 * piece;
		const char *first = m.data + 2 * ((long long)row * m.stride + col);
		UNROLLED for (int k = 2 * quarter; k < 2 * quarter + 2; k++) {
			int down = 16 * (deep ? k % 4 : k), across = deep ? k / 4 * 64 : 0;
			bool inside = row + down < m.rows && col + across < m.cols;
			startCopy(tile + place(line, piece) + 16 * 128 * k, first + 2 * (down * m.stride + across), inside);
		}
	}

	// fragments loads 16×16 of a tile. The tensor cores take the left factor's quarters side first, and the right's depth first.
	template <bool left> static INLINE void fragments(unsigned (&f)[4], const char *tile, int half, int side, int depth) {
		int quarter = lane() / 8, line = lane() % 8;
		side += 8 * (left ? quarter % 2 : quarter / 2);
		depth += 8 * (left ? quarter / 2 : quarter % 2);
		int piece = (deep ? side : depth) / 8;
		loadFragments<deep>(f, tile + 128 * (64 * half + (deep ? depth : side)) + place(line, piece));
	}
};

struct RoundedProduct : Product {
	using Sums = float[4][8][4]; // fragments of 16×8

	template <bool deepLeft, bool deepRight> INLINE void multiply(Sums &sums, int2 at) const {
		Factor<deepLeft> left = {a, at.x};
		Factor<deepRight> right = {b, at.y};
		int steps = (depth() + 63) / 64, warp = threadIdx.x / 32;
		auto tiles = [](int step) { return sharedMemory() + step % stages * 2 * tileBytes; };
		// Steps past the end are copied too, as zeros, since a branch would keep the copies from overlapping the products.
		auto copy = [&](int step, int quarter) {
			left.copy(tiles(step), 64 * step, quarter);
			right.copy(tiles(step) + tileBytes, 64 * step, quarter);
			if (quarter == 3) endCopyGroup();
		};
		UNROLLED for (int k = 0; k < 4 * (stages - 1); k++) copy(k / 4, k % 4);
		for (int step = 0; step < steps; step++) {
			awaitCopyGroups<stages - 2>();
			__syncthreads();
			UNROLLED for (int k = 0; k < 64; k += 16) {
				unsigned x[4][4], y[4][4];
				UNROLLED for (int i = 0; i < 4; i++) {
					left.template fragments<true>(x[i], tiles(step), warp / 2, 16 * i, k);
					right.template fragments<false>(y[i], tiles(step) + tileBytes, warp % 2, 16 * i, k);
				}
				copy(step + stages - 1, k / 16);
				UNROLLED for (int i = 0; i < 4; i++) {
					UNROLLED for (int j = 0; j < 8; j++) multiplyFragments(sums[i][j], x[i], y[j / 2][j % 2 * 2], y[j / 2][j % 2 * 2 + 1]);
				}
			}
		}
	}

	// The sums pass through shared memory, so that each thread ends with whole eights.
	INLINE void store(const Sums &sums, int2 at) const {
		auto *square = (float(*)[136])sharedMemory();
		int warp = threadIdx.x / 32;
		int row = warp / 2 * 64 + lane() / 4, col = warp % 2 * 64 + lane() % 4 * 2;
		awaitCopyGroups<0>();
		__syncthreads();
		UNROLLED for (int i = 0; i < 4; i++) {
			UNROLLED for (int j = 0; j < 8; j++) {
				*(float2 *)&square[row + 16 * i][col + 8 * j] = {sums[i][j][0], sums[i][j][1]};
				*(float2 *)&square[row + 16 * i + 8][col + 8 * j] = {sums[i][j][2], sums[i][j][3]};
			}
		}
		__syncthreads();
		col = threadIdx.x % 16 * 8;
		_Pragma("unroll 1") for (row = threadIdx.x / 16; row < 128; row += 32) {
			Eight some[4];
			UNROLLED for (int k = 0; k < 4; k++) some[k] = *(Eight *)&square[row + 8 * k][col];
			finish(some, at.x + row, 8, at.y + col);
		}
	}

	INLINE void run() const {
		int2 at = corner(128);
		if (at.x >= c.rows) return;
		Sums sums = {};
		if (deepA()) {
			multiply<true, true>(sums, at);
		} else if (deepB()) {
			multiply<false, true>(sums, at);
		} else {
			multiply<false, false>(sums, at);
		}
		store(sums, at);
	}
};
KERNEL(roundedProduct, RoundedProduct, 128, 2)
