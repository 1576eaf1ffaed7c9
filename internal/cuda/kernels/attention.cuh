// A sequence is the cells of one table row, too few to repay a matrix product. So a thread takes
// eight columns of one token, and goes through the tokens that it is paired with.

struct Span {
	int start, end;
};

struct Attention {
	Matrix queries, keyValues, keysOf, queriesOf;
	int headSize;
	float scale;

	// dot is over the head that has column col, which in b lies further on by shift.
	INLINE float dot(const Matrix &a, int rowOfA, const Matrix &b, int rowOfB, int col, int shift = 0) const {
		int first = col / headSize * headSize;
		Eight sum = 0;
		for (int k = first; k < first + headSize; k += 8) sum = sum + a.load(rowOfA, k) * b.load(rowOfB, shift + k);
		return total(sum);
	}

	INLINE float score(int query, int key, int col) const { return scale * dot(queries, query, keyValues, key, col); }
};

struct Attend {
	Matrix mixed, logSums;
	Attention a;

	INLINE void run() const {
		mixed.eachEight([&](int query, int col) {
			Span keys = a.keysOf.at<Span>(0)[query];
			float peak = -1e38f, sum = 0;
			Eight values = 0;
			for (int key = keys.start; key < keys.end; key++) {
				float score = a.score(query, key, col), next = fmaxf(peak, score);
				float kept = expf(peak - next), weight = expf(score - next);
				values = values * kept + a.keyValues.load(key, mixed.cols + col) * weight;
				sum = sum * kept + weight;
				peak = next;
			}
			sum = fmaxf(sum, 1); // it is less only with no key
			mixed.store(query, col, values * (1 / sum));
			*logSums.at(query, col / 8) = peak + logf(sum);
		});
	}
};
KERNEL(attend, Attend, 256)

// With w the weight of a key for a query, the gradient of their score is w·dMixed·(value − mixed).
struct AttendBackward {
	Matrix dQueries, dKeyValues;
	Matrix dMixed, mixed, logSums;
	Attention a;

	INLINE float weight(int query, int key, int col) const {
		return expf(a.score(query, key, col) - *logSums.at(query, col / 8));
	}

	INLINE float slope(int query, int key, int col) const {
		return a.scale * (a.dot(dMixed, query, a.keyValues, key, col, mixed.cols) - a.dot(dMixed, query, mixed, query, col));
	}

	INLINE void toQuery(int query, int col) const {
		Span keys = a.keysOf.at<Span>(0)[query];
		Eight sum = 0;
		for (int key = keys.start; key < keys.end; key++) {
			sum = sum + a.keyValues.load(key, col) * (weight(query, key, col) * slope(query, key, col));
		}
		dQueries.store(query, col, sum);
	}

	INLINE void toKey(int key, int col) const {
		Span queries = a.queriesOf.at<Span>(0)[key];
		Eight dKey = 0, dValue = 0;
		for (int query = queries.start; query < queries.end; query++) {
			float w = weight(query, key, col);
			dKey = dKey + a.queries.load(query, col) * (w * slope(query, key, col));
			dValue = dValue + dMixed.load(query, col) * w;
		}
		dKeyValues.store(key, col, dKey);
		dKeyValues.store(key, mixed.cols + col, dValue);
	}

	INLINE void run() const {
		Matrix tokens = mixed; // the queries, and then the keys
		tokens.rows += dKeyValues.rows;
		tokens.eachEight([&](int token, int col) { token < mixed.rows ? toQuery(token, col) : toKey(token - mixed.rows, col); });
	}
};
KERNEL(attendBackward, AttendBackward, 256)
