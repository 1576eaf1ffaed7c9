package kernel

const normEpsilon = 1e-5

func sum(v []float32) (total float32) {
	for _, x := range v {
		total += x
	}
	return total
}

func dot(u, v []float32) (total float32) {
	for j, x := range u {
		total += x * v[j]
	}
	return total
}

func addColumnGo(o *operands) {
	for i := range o.rows {
		row, term := o.row(0, i), *o.at(1, i, 0)
		for j := range row {
			row[j] += term
		}
	}
}

// sumRowsGo adds to a destination that starts at zero.
func sumRowsGo(o *operands) {
	for i := range o.rows {
		addScaled(o.row(1, 0), 1, o.row(0, i))
	}
}

func sumColumnsGo(o *operands) {
	for i := range o.rows {
		*o.at(1, i, 0) = sum(o.row(0, i))
	}
}

func sumSquaresGo(o *operands) {
	for i := range o.rows {
		*o.at(1, i, 0) = dot(o.row(0, i), o.row(0, i))
	}
}

func layerNormGo(o *operands) {
	count := o.scalar[0]
	for i := range o.rows {
		y, x := o.row(0, i), o.row(1, i)
		mean := sum(x) / count
		for j := range y {
			y[j] = x[j] - mean
		}
		invDeviation := 1 / sqrt(dot(y, y)/count+normEpsilon)
		for j := range y {
			y[j] *= invDeviation
		}
		*o.at(2, i, 0) = invDeviation
	}
}

func layerNormBackwardGo(o *operands) {
	count := o.scalar[0]
	for i := range o.rows {
		dx, dy, y, invDeviation := o.row(0, i), o.row(1, i), o.row(2, i), *o.at(3, i, 0)
		mean, projection := sum(dy)/count, dot(dy, y)/count
		for j := range dx {
			o.put(&dx[j], invDeviation*(dy[j]-mean-y[j]*projection))
		}
	}
}
