package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/table"
)

// An interval is an estimate with its 95% bounds.
type interval struct{ estimate, low, high float64 }

type coefficient struct{ estimate, stdError, df float64 }

// fit maximises the likelihood by Newton's method, whose first step is exact for a linear model.
func (e estimand) fit(rows [][]float64) coefficient {
	p := len(e.predictors(rows[0]))
	beta, df := mat.NewVecDense(p, nil), float64(len(rows)-p)
	for range 50 {
		information, score, squares := mat.NewSymDense(p, nil), mat.NewVecDense(p, nil), 0.0
		for _, row := range rows {
			v := e.predictors(row)
			mean, weight := floats.Dot(v, beta.RawVector().Data), 1.0
			if e.logistic {
				mean = sigmoid(mean)
				weight = mean * (1 - mean)
			}
			residual := row[e.outcome] - mean
			information.SymRankOne(information, weight, mat.NewVecDense(p, v))
			floats.AddScaled(score.RawVector().Data, residual, v)
			squares += residual * residual
		}
		var covariance mat.Dense
		if covariance.Inverse(information) != nil {
			break
		}
		var step mat.VecDense
		step.MulVec(&covariance, score)
		if beta.AddVec(beta, &step); step.Norm(2) < 1e-7 {
			variance := covariance.At(p-1, p-1)
			if !e.logistic {
				variance *= squares / df
			}
			return coefficient{beta.AtVec(p - 1), math.Sqrt(variance), df}
		}
	}
	return coefficient{math.NaN(), math.NaN(), df}
}

func (e estimand) analyse(rows [][]float64) interval {
	c := e.fit(rows)
	reach := distuv.StudentsT{Sigma: 1, Nu: c.df}.Quantile(0.975) * c.stdError
	return interval{c.estimate, c.estimate - reach, c.estimate + reach}
}

// pool analyses the sample as each draw fills it.
func (e estimand) pool(s sample, draws [][]float64) (interval, error) {
	estimates := &table.Table{Columns: []table.Column{{Name: ".imp"}, {Name: "term"}, {Name: "estimate"}, {Name: "std.error"}, {Name: "df.residual"}}}
	for k, fills := range draws {
		c := e.fit(s.filledWith(fills))
		estimates.Rows = append(estimates.Rows, []string{fmt.Sprint(k + 1), e.name, fmt.Sprint(c.estimate), fmt.Sprint(c.stdError), fmt.Sprint(c.df)})
	}
	pooled, err := evaluate.Pool(estimates, evaluate.PoolOptions{})
	if err != nil {
		return interval{}, err
	}
	return interval{pooled.Terms[0].Estimate, pooled.Terms[0].Low, pooled.Terms[0].High}, nil
}
