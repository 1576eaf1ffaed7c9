// A product of float32 factors. A block takes 32×32 of the result and 64 of the depth at a time, and a thread 2×2.
struct ExactProduct : Product {
	using Tile = float[64][36]; // depth × side, padded to spread it over the banks

	// A Share is the eight values of a factor's tile that one thread moves.
	struct Share {
		Matrix m;
		bool deep;
		int corner;

		INLINE int depth() const { return deep ? threadIdx.x / 4 : threadIdx.x / 32 * 8; }
		INLINE int side() const { return deep ? threadIdx.x % 4 * 8 : threadIdx.x % 32; }

		INLINE Eight load(int from) const {
			int row = deep ? from + depth() : corner + side();
			int col = deep ? corner + side() : from + depth();
			return m.load(row, col, row < m.rows && col < m.cols);
		}

		INLINE void put(Tile &tile, Eight x) const {
			UNROLLED for (int i = 0; i < 8; i++) tile[depth() + (deep ? 0 : i)][side() + (deep ? i : 0)] = x.at[i];
		}
	};

	INLINE void run() const {
		__align__(16) __shared__ Tile left, right;
		int2 at = corner(32);
		if (at.x >= c.rows) return;
		Share ofA = {a, deepA(), at.x}, ofB = {b, deepB(), at.y};
		int row = threadIdx.x / 16 * 2, col = threadIdx.x % 16 * 2;
		float2 upper = {}, lower = {};
		Eight nextA = ofA.load(0), nextB = ofB.load(0);
		for (int from = 0; from < depth(); from += 64) {
			ofA.put(left, nextA);
			ofB.put(right, nextB);
			__syncthreads();
			nextA = ofA.load(from + 64);
			nextB = ofB.load(from + 64);
			UNROLLED for (int k = 0; k < 64; k++) {
				float2 x = *(float2 *)&left[k][row], y = *(float2 *)&right[k][col];
				upper = {upper.x + x.x * y.x, upper.y + x.x * y.y};
				lower = {lower.x + x.y * y.x, lower.y + x.y * y.y};
			}
			__syncthreads();
		}
		*(float2 *)&left[row][col] = upper;
		*(float2 *)&left[row + 1][col] = lower;
		__syncthreads();
		row = threadIdx.x / 4;
		col = threadIdx.x % 4 * 8;
		if (row >= 32) return;
		Eight sums[] = {*(Eight *)&left[row][col]};
		finish(sums, at.x + row, 0, at.y + col);
	}
};
KERNEL(exactProduct, ExactProduct, 256)
