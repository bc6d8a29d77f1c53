package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// A Table counts pairs of three-valued things, as [row][column].
type Table [3][3]int

// Margins returns the row totals, the column totals and the grand total.
func (t *Table) Margins() (rows, columns [3]int, n int) {
	// Written out, since a large analysis calls this millions of times.
	a, b, c := &t[0], &t[1], &t[2]
	top, middle, bottom := a[0]+a[1]+a[2], b[0]+b[1]+b[2], c[0]+c[1]+c[2]
	return [3]int{top, middle, bottom}, [3]int{a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]}, top + middle + bottom
}

// G returns the likelihood-ratio statistic 2 Σ O ln(O/E) for the null
// hypothesis that rows and columns are independent, and its degrees of
// freedom, counted over the rows and columns that are not empty.
func (t *Table) G() (g float64, df int) {
	test := Strata{*t}.GTest()
	return test.G, test.DF
}

// ChiSquareTail returns P(χ² ≥ x), or NaN without degrees of freedom.
func ChiSquareTail(x float64, df int) float64 {
	if df < 1 || math.IsNaN(x) {
		return math.NaN()
	}
	half := max(0, x) / 2
	if df%2 == 1 || df > 30 || half > 700 {
		return mathext.GammaIncRegComp(float64(df)/2, half)
	}
	// For even df the tail is a short Poisson sum, which is ten times faster.
	term, sum := 1.0, 1.0
	for k := 1; k < df/2; k++ {
		term *= half / float64(k)
		sum += term
	}
	return min(1, sum*math.Exp(-half))
}

// XLogX returns n ln n, and 0 for 0.
func XLogX(n int) float64 {
	if n < len(xLogX) {
		return xLogX[n]
	}
	return float64(n) * math.Log(float64(n))
}

var xLogX = func() (table [2048]float64) {
	for n := 1; n < len(table); n++ {
		table[n] = float64(n) * math.Log(float64(n))
	}
	return table
}()

// Entropy returns the plug-in entropy of counts in bits, or NaN if all are 0.
func Entropy(counts ...int) float64 {
	n, sum := 0, 0.0
	for _, c := range counts {
		n += c
		sum += XLogX(c)
	}
	return max(0, XLogX(n)-sum) / (float64(n) * math.Ln2)
}
