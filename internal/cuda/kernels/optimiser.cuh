// train/optimiser.go and train/muon.go have the formulas.

struct Rates {
	float rate, adamRate, adamEpsilon;
};

// clipping scales the gradients to norm 1 at most.
INLINE float clipping(const Matrix &squares) { return fminf(1, 1 / (sqrtf(*squares.at(0)) + 1e-6f)); }

INLINE float normOf(const Matrix &parts) {
	return sqrtf(warpSumOf(parts.cols, [&](int k) { return *parts.at(0, k); }));
}

struct AdamW {
	Matrix value, rounded, mean, square;
	Matrix gradient, squares, rates;
	float beta1, beta2, decay, rateScale;

	INLINE void run() const {
		Rates r = *rates.at<Rates>(0);
		float clip = clipping(squares), shrink = 1 - r.rate * rateScale * decay;
		value.eachEight([&](int row, int col) {
			Eight g = gradient.load(row, col) * clip;
			Eight m = mean.load(row, col) * beta1 + g * (1 - beta1);
			Eight v = square.load(row, col) * beta2 + g * g * (1 - beta2);
			Eight direction = eightOf([&](int i) { return m.at[i] / (sqrtf(v.at[i]) + r.adamEpsilon); });
			Eight w = value.load(row, col) * shrink - direction * (r.adamRate * rateScale);
			mean.store(row, col, m);
			square.store(row, col, v);
			value.store(row, col, w);
			rounded.store(row, col, w);
		});
	}
};
KERNEL(adamW, AdamW, 256)

struct Nesterov {
	Matrix momentum, gradient;
	Matrix squares;
	float kept;

	INLINE void run() const {
		float clip = clipping(squares);
		momentum.eachEight([&](int row, int col) {
			Eight g = gradient.load(row, col) * clip;
			Eight m = momentum.load(row, col) * kept + g;
			momentum.store(row, col, m);
			gradient.store(row, col, m * kept + g);
		});
	}
};
KERNEL(nesterov, Nesterov, 256)

struct ScaleToUnit {
	Matrix x, squares;

	INLINE void run() const {
		float factor = 1 / (normOf(squares) + 1e-7f);
		x.eachEight([&](int row, int col) { x.store(row, col, x.load(row, col) * factor); });
	}
};
KERNEL(scaleToUnit, ScaleToUnit, 256)

struct Descend {
	Matrix value, rounded;
	Matrix direction, squares, wantedSquares, rates;
	float size, decay;

	INLINE void run() const {
		float rate = rates.at<Rates>(0)->rate;
		float step = rate * size * (normOf(wantedSquares) + 1e-20f) / (normOf(squares) + 1e-20f);
		value.eachEight([&](int row, int col) {
			Eight w = value.load(row, col) * (1 - rate * decay) - direction.load(row, col) * step;
			value.store(row, col, w);
			rounded.store(row, col, w);
		});
	}
};
KERNEL(descend, Descend, 256)

struct Average {
	Matrix mean, value, share;

	INLINE void run() const {
		float s = *share.at(0);
		mean.eachEight([&](int row, int col) { mean.store(row, col, mean.load(row, col) * (1 - s) + value.load(row, col) * s); });
	}
};
KERNEL(average, Average, 256)
