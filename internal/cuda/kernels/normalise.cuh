// A block takes one row, and keeps it in registers.

struct Normalise {
	Matrix y, sum, moments;
	Matrix x, gate, update, modulation;

	INLINE void run() const {
		int row = blockIdx.x, col = 8 * threadIdx.x, width = y.cols;
		if (row >= y.rows) return;
		bool inside = col < width;
		Eight gates = gate.load(row, col, inside) + !gate.present();
		Eight value = x.load(row, col, inside) + gates * update.load(row, col, inside);
		Eight scale = modulation.load(row, col, inside), shift = modulation.load(row, width + col, inside);

		float mean = blockSum(total(value)) / width;
		Eight centred = value - mean;
		float inverse = rsqrtf(blockSum(inside ? total(centred * centred) : 0) / width + 1e-5f);
		if (threadIdx.x == 0) *moments.at<float2>(row) = {mean, inverse};
		if (!inside) return;
		sum.store(row, col, value);
		y.store(row, col, centred * inverse * (1 + scale) + shift);
	}
};
KERNEL(normalise, Normalise, 512)

// With n the normalised sum and dn = dy·(1 + scale),
//
//	dSum = dLater + (dn − mean(dn) − n·mean(dn·n))/deviation
struct NormaliseBackward {
	Matrix dSum, dGate, dUpdate, dModulation;
	Matrix dy, dLater, sum, moments, gate, update, modulation;

	INLINE void run() const {
		int row = blockIdx.x, col = 8 * threadIdx.x, width = dy.cols;
		if (row >= dy.rows) return;
		bool inside = col < width;
		float2 saved = *moments.at<float2>(row);
		float mean = saved.x, inverse = saved.y;
		Eight above = dy.load(row, col, inside), later = dLater.load(row, col, inside);
		Eight gates = gate.load(row, col, inside) + !gate.present();
		Eight updates = update.load(row, col, inside && gate.present());
		Eight n = (sum.load(row, col, inside) - mean) * inverse;
		Eight dn = above * (1 + modulation.load(row, col, inside));

		float level = blockSum(total(dn)) / width;
		float slope = blockSum(total(dn * n)) / width;
		if (!inside) return;
		Eight below = later + (dn - level - n * slope) * inverse;
		dSum.store(row, col, below);
		dGate.store(row, col, below * updates);
		dUpdate.store(row, col, below * gates);
		dModulation.store(row, col, above * n);
		dModulation.store(row, width + col, above);
	}
};
KERNEL(normaliseBackward, NormaliseBackward, 512)
