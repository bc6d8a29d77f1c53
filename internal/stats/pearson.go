package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// pearson returns Σ (O-E)²/E, with its exact mean and variance over all tables
// that have the same margins (Haldane's and Dawson's formulas), and the most
// that it could be.
func (t *Table) pearson() (chi2, mean, variance, most float64) {
	rows, columns, total := t.Margins()
	across, down := summarise(&rows), summarise(&columns)
	r, c, n := float64(across.levels), float64(down.levels), float64(total)
	if r < 2 || c < 2 {
		return 0, 0, 0, 0
	}
	most = n * (min(r, c) - 1)
	for i := range 3 {
		for j := range 3 {
			if expected := float64(rows[i]) * float64(columns[j]) / n; expected > 0 {
				d := float64(t[i][j]) - expected
				chi2 += d * d / expected
			}
		}
	}
	mean = (r - 1) * (c - 1) * n / (n - 1)
	if total < 4 { // the formula needs four pairs, and fewer can show nothing
		return chi2, chi2, 0, most
	}
	nu, mu := (r-1)*(n-r)/(n-1), (c-1)*(n-c)/(n-1)
	sigma, tau := (n*across.inverses-r*r)/(n-2), (n*down.inverses-c*c)/(n-2)
	return chi2, mean, max(0, 2*n/(n-3)*(nu-sigma)*(mu-tau)+n*n/(n-1)*sigma*tau), most
}

// CramersV returns √(χ² / (n k)), where χ² is Pearson's and k is one less than
// the number of non-empty rows or columns, whichever are fewer. chance is its
// mean under independence, from a gamma distribution with χ²'s exact moments.
func (t *Table) CramersV() (v, chance float64) {
	chi2, mean, variance, most := t.pearson()
	if most == 0 {
		return math.NaN(), math.NaN()
	}
	root := math.Sqrt(mean)
	if variance > 1e-9 {
		shape := mean * mean / variance
		upper, _ := math.Lgamma(shape + 0.5)
		lower, _ := math.Lgamma(shape)
		root = math.Sqrt(variance/mean) * math.Exp(upper-lower)
	}
	return math.Sqrt(chi2 / most), root / math.Sqrt(most)
}

// MomentP approximates the permutation p without resampling: it refers the sum
// of Pearson's χ² to the gamma distribution with its exact mean and variance.
func (s Strata) MomentP() float64 {
	var chi2, mean, variance float64
	for i := range s {
		x, m, v, _ := s[i].pearson()
		if v > 1e-9 {
			chi2, mean, variance = chi2+x, mean+m, variance+v
		}
	}
	if variance == 0 {
		return 1
	}
	return mathext.GammaIncRegComp(mean*mean/variance, chi2*mean/variance)
}
