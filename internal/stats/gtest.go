package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// A Table counts pairs of three-valued things, as [row][column].
type Table [3][3]int

// Margins returns the row totals, the column totals and the grand total.
func (t *Table) Margins() (rows, columns [3]int, n int) {
	for i := range 3 {
		for j := range 3 {
			rows[i] += t[i][j]
			columns[j] += t[i][j]
		}
		n += rows[i]
	}
	return rows, columns, n
}

// G returns the likelihood-ratio statistic 2 Σ O ln(O/E) for the null
// hypothesis that rows and columns are independent, and its degrees of
// freedom, counted over the rows and columns that are not empty.
func (t *Table) G() (g float64, df int) {
	rows, columns, n := t.Margins()
	df = max(0, nonZero(rows)-1) * max(0, nonZero(columns)-1)
	if df == 0 {
		return 0, 0
	}
	sum := XLogX(n)
	for i := range 3 {
		sum += XLogX(t[i][0]) + XLogX(t[i][1]) + XLogX(t[i][2]) - XLogX(rows[i]) - XLogX(columns[i])
	}
	return max(0, 2*sum), df
}

func nonZero(counts [3]int) int { return min(counts[0], 1) + min(counts[1], 1) + min(counts[2], 1) }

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
