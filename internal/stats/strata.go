package stats

import "math"

// Strata are tables of the same two things, split by a third. The null
// hypothesis is that rows and columns are independent within each; what chance
// gives is then found by holding every margin fixed. One table is Strata too.
type Strata []Table

// G returns the sum of the tables' G statistics and of their degrees of freedom.
func (s Strata) G() (g float64, df int) {
	for i := range s {
		tg, tdf := s[i].G()
		g, df = g+tg, df+tdf
	}
	return g, df
}

// N counts the pairs.
func (s Strata) N() (pairs int) {
	for i := range s {
		_, _, n := s[i].Margins()
		pairs += n
	}
	return pairs
}

// Sparse reports whether the chi-square tail is not to be trusted: there are
// under 100 pairs, or some cell expects under 5.
func (s Strata) Sparse() bool {
	pairs := 0
	for i := range s {
		rows, columns, n := s[i].Margins()
		if sparse(rows, columns, n) {
			return true
		}
		pairs += n
	}
	return pairs < 100
}

func sparse(rows, columns [3]int, n int) bool {
	return nonZero(rows) > 1 && nonZero(columns) > 1 && smallest(rows)*smallest(columns) < 5*n
}

func smallest(counts [3]int) int {
	least := math.MaxInt
	for _, c := range counts {
		if c > 0 {
			least = min(least, c)
		}
	}
	return least
}

// ChanceG returns the mean of G under the null hypothesis. It is exact for a
// sparse table, and otherwise Williams's (1976) correction of the degrees of freedom.
func (s Strata) ChanceG() (mean float64) {
	for i := range s {
		rows, columns, n := s[i].Margins()
		r, c := nonZero(rows), nonZero(columns)
		switch {
		case r < 2 || c < 2:
		case sparse(rows, columns, n):
			sum := XLogX(n)
			for j := range 3 {
				sum -= XLogX(rows[j]) + XLogX(columns[j])
				for k := range 3 {
					sum += hypergeometric{n, columns[k], rows[j]}.meanXLogX()
				}
			}
			mean += 2 * sum
		default:
			total := float64(n)
			mean += float64((r-1)*(c-1)) + (total*inverseSum(rows)-1)*(total*inverseSum(columns)-1)/(6*total)
		}
	}
	return mean
}

func inverseSum(counts [3]int) (sum float64) {
	for _, c := range counts {
		if c > 0 {
			sum += 1 / float64(c)
		}
	}
	return sum
}
