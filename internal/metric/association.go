package metric

import "math"

// pearson correlates two z-scored columns over the rows that know both. It is 0
// if either is constant there.
func pearson(xs, ys []float64) float64 {
	var n, sx, sy, sxx, syy, sxy float64
	for i, x := range xs {
		if y := ys[i]; !math.IsNaN(x + y) {
			n, sx, sy = n+1, sx+x, sy+y
			sxx, syy, sxy = sxx+x*x, syy+y*y, sxy+x*y
		}
	}
	vx, vy := n*sxx-sx*sx, n*syy-sy*sy
	if vx <= 1e-12*n*sxx || vy <= 1e-12*n*syy {
		return 0
	}
	return max(-1, min((n*sxy-sx*sy)/math.Sqrt(vx*vy), 1))
}

// cramersV is the strength of a contingency table, less what chance would give.
//
//	V² = (χ²/n − (r−1)(c−1)/(n−1)) / (min(r, c) − 1)
func cramersV(counts []float64, width int) float64 {
	rows, columns := make([]float64, len(counts)/width), make([]float64, width)
	var n float64
	for k, count := range counts {
		rows[k/width] += count
		columns[k%width] += count
		n += count
	}
	r, c := occupied(rows), occupied(columns)
	if r < 2 || c < 2 {
		return 0
	}
	phi2 := -1.0
	for k, count := range counts {
		if count > 0 {
			phi2 += count * count / (rows[k/width] * columns[k%width])
		}
	}
	return math.Sqrt(max(phi2-(r-1)*(c-1)/(n-1), 0) / (min(r, c) - 1))
}

func occupied(counts []float64) (n float64) {
	for _, count := range counts {
		n += min(count, 1)
	}
	return n
}
