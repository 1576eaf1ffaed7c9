// A warp takes one case: a cell to be predicted. cellwise/head.go and loss.go have the formulas.

struct Head {
	int start, levels, atoms, echoes;
	int constants, noisy, firstEcho;
	int basis;
};

struct Case {
	int row, column, level;
	float weight;
	float gain, linear, square;
	float z, blur, y, noise, centre, unit, constant;
};

struct MixtureLoss {
	Matrix losses, gradient;
	Matrix outputs, cases, heads, constants, noisy, echoes;
	int gaussians;
	float spikeVariance, leastLogVariance, mostLogVariance, impossibleLogit;

	INLINE float ofLevels(const Case &c, const Head &h) const {
		const float *out = outputs.at(c.row, h.start), *basis = constants.at(0, h.constants);
		auto logit = [&](int l) {
			float sum = out[l];
			if (h.basis > 0) sum += basis[2 * l] * (out[h.levels] + c.linear) + basis[2 * l + 1] * (out[h.levels + 1] + c.square);
			if (c.gain != 0) sum += c.gain * *noisy.at(c.row, h.noisy + l);
			return sum;
		};
		Softmax chances(h.levels, logit);
		auto slope = [&](int l) { return c.weight * (chances.of(logit(l)) - (l == c.level)); };
		float *to = gradient.at(c.row, h.start);
		for (int l = lane(); l < h.levels; l += 32) to[l] = slope(l);
		for (int term = 0; term < h.basis; term++) {
			float sum = warpSumOf(h.levels, [&](int l) { return basis[2 * l + term] * slope(l); });
			if (lane() == 0) to[h.levels + term] = sum;
		}
		return chances.logSum() - logit(c.level);
	}

	struct Component {
		float logit, mean, variance;
		float meanSlope, logVarianceSlope; // by the outputs that they come from

		// logDensity is ln π·N(x; μ, s² + noise), less a constant.
		INLINE float logDensity(float x, float noise) const {
			float gap = x - mean, spread = variance + noise;
			return logit - (gap * gap / spread + logf(spread)) / 2;
		}

		// addGradient adds weight times its gradient by the logit, ln s and μ.
		INLINE void addGradient(float (&sums)[3], float weight, float x, float noise) const {
			float gap = x - mean, spread = variance + noise;
			float pull = weight * gap / spread;
			sums[0] += weight;
			sums[1] += (pull * gap - weight) * variance / spread / 2 * logVarianceSlope;
			sums[2] += pull * meanSlope;
		}
	};

	INLINE Component component(const Case &c, const Head &h, int k) const {
		const float *out = outputs.at(c.row, h.start);
		int spike = k - gaussians, count = gaussians + h.atoms + h.echoes;
		if (spike >= h.atoms) {
			float score = *echoes.at(c.row, h.firstEcho + spike - h.atoms);
			return score == score ? Component{out[k], score, spikeVariance} : Component{impossibleLogit, 0, spikeVariance};
		}
		if (spike >= 0) return {out[k], *constants.at(0, h.constants + spike), spikeVariance};
		float centre = k % 2 ? 0 : c.centre, unit = k % 2 ? 1 : c.unit;
		float free = 2 * (out[count + k] + logf(unit));
		float logVariance = fminf(fmaxf(free, leastLogVariance), mostLogVariance);
		return {out[k], centre + unit * out[count + gaussians + k], expf(logVariance), unit, logVariance == free ? 2.f : 0.f};
	}

	INLINE float ofNumber(const Case &c, const Head &h) const {
		int count = gaussians + h.atoms + h.echoes;
		Softmax evidence(count, [&](int k) { return component(c, h, k).logDensity(c.y, c.noise); });
		Softmax truth(count, [&](int k) { return component(c, h, k).logDensity(c.z, c.blur); });
		float *to = gradient.at(c.row, h.start);
		for (int k = lane(); k < count; k += 32) {
			Component part = component(c, h, k);
			float sums[3] = {};
			part.addGradient(sums, c.weight * evidence.of(part.logDensity(c.y, c.noise)), c.y, c.noise);
			part.addGradient(sums, -c.weight * truth.of(part.logDensity(c.z, c.blur)), c.z, c.blur);
			to[k] = sums[0];
			if (k >= gaussians) continue;
			to[count + k] = sums[1];
			to[count + gaussians + k] = sums[2];
		}
		return evidence.logSum() - truth.logSum() + c.constant;
	}

	INLINE void run() const {
		int index = warpInGrid();
		if (index >= losses.cols) return;
		Case c = cases.at<Case>(0)[index];
		Head h = heads.at<Head>(0)[c.column];
		float loss = 0;
		if (c.weight != 0) loss = h.levels > 0 ? ofLevels(c, h) : ofNumber(c, h);
		if (lane() == 0) *losses.at(0, index) = c.weight * loss;
	}
};
KERNEL(mixtureLoss, MixtureLoss, 256)
