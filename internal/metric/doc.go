// Package metric scores one table of cells against another, as appendix B of
// the ImpuGen paper defines. Every score is finite for tables with at least one
// row and one column. Constants beside the slower scores say how many rows they sample.
//
// # Differences from other implementations
//
// testdata/regenerate.py scores made-up tables with outside libraries, and
// fixture_test.go has the tolerance for each.
//
//   - Shape drops gaps, and otherwise equals SDMetrics'.
//   - Trend cuts numbers into 20 bins of equal frequency. SDMetrics uses 10 of equal width, and can skip weak pairs.
//   - AlphaPrecision and BetaRecall drop no encoded column. Recall cuts both tables to the smaller.
//   - C2ST has other folds than SDMetrics. Numbers are z-scored, and a gap has its own input.
//   - DetectorAUC and MLEfficiency use package boost in place of LightGBM and XGBoost, and no TabPFN.
//   - EnergyDistance is 2·E‖x−y‖ − E‖x−x′‖ − E‖y−y′‖ over distinct pairs, on normal scores and
//     one-hot levels. SciPy's takes one column, and a square root.
//   - DCRShare cuts the real table and the holdout to the smaller, and counts a tie as half.
//   - DPIMIA pools the synthetic rows with half the holdout, whose other half are the non-members.
//     The paper pools the training rows, where a member finds itself.
package metric
