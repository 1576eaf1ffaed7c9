// Package impugen fills the gaps in tables and generates synthetic ones, from
// one diffusion model.
//
// [Fit] trains a [Model] on a table. [Model.Impute] copies a table with its
// gaps filled, and [Model.Generate] writes new rows. Tables come and go in
// batches, so their size is not bounded by memory. For one that is in memory,
// [table.Table.Reader] is the source, and an empty [table.Table] the destination.
//
// [Inspect] and [Model.Describe] say what each column is taken for. [Model.Save] and [Load] keep a
// model in a file. Package evaluate judges the results.
//
// The zero value of each option is its default. One seed gives the same result
// at any thread count.
package impugen

import "github.com/impugen/impugen/internal/fault"

// Hint returns what to try next after an error from this module, or "".
func Hint(err error) string { return fault.Hint(err) }
