// The losses of the two published methods.

// A warp takes a row. impugen/loss.go has the formula.
struct SquaredError {
	Matrix losses, gradient;
	Matrix outputs, targets, scored, weight;

	INLINE void run() const {
		int row = warpInGrid();
		if (row >= outputs.rows) return;
		float w = *weight.at(0), sum = 0;
		for (int col = 8 * lane(); col < outputs.cols; col += 8 * 32) {
			Eight residuals = (outputs.load(row, col) - targets.load(row, col)) * scored.load(row, col);
			gradient.store(row, col, residuals * (2 * w));
			sum += total(residuals * residuals);
		}
		sum = warpSum(sum);
		if (lane() == 0) *losses.at(0, row) = w * sum;
	}
};
KERNEL(squaredError, SquaredError, 256)

struct DiffusedCell {
	double alpha, previousBar;
	int token, start, levels, noisy, clean;
	float weight, offset, slope;
};

// A warp takes a hidden cell. tabgenddpm/gaussian.go and multinomial.go have the formulas.
struct DiffusionLoss {
	Matrix losses, gradient;
	Matrix outputs, cells;

	INLINE float ofNumber(const DiffusedCell &c) const {
		float residual = c.offset + c.slope * *outputs.at(c.token, c.start);
		if (lane() == 0) gradient.set(c.token, c.start, c.weight * 2 * residual * c.slope);
		return residual * residual;
	}

	// The two distributions nearly cancel, so this is in float64.
	INLINE float ofCategory(const DiffusedCell &c) const {
		const float *logits = outputs.at(c.token, c.start);
		float peak = warpMaxOf(c.levels, [&](int k) { return logits[k]; });
		auto odds = [&](int k) { return (double)expf(logits[k] - peak); };
		double allOdds = warpSumOf(c.levels, odds);
		auto predicted = [&](int k) { return odds(k) / allOdds; };

		auto prior = [&](double clean) { return c.previousBar * clean + (1 - c.previousBar) / c.levels + 1e-30; };
		auto joint = [&](int k, double clean) { return ((1 - c.alpha) / c.levels + (k == c.noisy) * c.alpha) * prior(clean); };
		double allReverse = warpSumOf(c.levels, [&](int k) { return joint(k, predicted(k)); });
		double allTruth = warpSumOf(c.levels, [&](int k) { return joint(k, k == c.clean); });
		auto reverse = [&](int k) { return joint(k, predicted(k)) / allReverse; };
		auto truth = [&](int k) { return joint(k, k == c.clean) / allTruth; };

		auto slope = [&](int k) { return c.previousBar * (reverse(k) - truth(k)) / prior(predicted(k)); };
		double mean = warpSumOf(c.levels, [&](int k) { return predicted(k) * slope(k); });
		for (int k = lane(); k < c.levels; k += 32) gradient.set(c.token, c.start + k, c.weight * predicted(k) * (slope(k) - mean));
		return warpSumOf(c.levels, [&](int k) { return truth(k) * log(truth(k) / reverse(k)); });
	}

	INLINE void run() const {
		int index = warpInGrid();
		if (index >= losses.cols) return;
		DiffusedCell c = cells.at<DiffusedCell>(0)[index];
		float loss = 0;
		if (c.weight != 0) loss = c.levels > 0 ? ofCategory(c) : ofNumber(c);
		if (lane() == 0) *losses.at(0, index) = c.weight * loss;
	}
};
KERNEL(diffusionLoss, DiffusionLoss, 256)
