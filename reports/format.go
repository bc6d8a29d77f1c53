package reports

import (
	"math"
	"strconv"
	"strings"

	"github.com/rpslab/rpslab/internal/stats"
	"github.com/rpslab/rpslab/internal/text"
)

// A format writes a finite number for a reader.
type format func(float64) string

// missing stands for a value that is undefined.
const missing = "–"

func (f format) of(x float64) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return missing
	}
	return f(x)
}

func (f format) between(low, high float64) string { return f.of(low) + " to " + f.of(high) }

// estimate writes a value for prose: "82% (95% interval 76% to 87%)".
func (f format) estimate(e stats.Estimate) string {
	if math.IsNaN(e.Low) || math.IsNaN(e.High) {
		return f.of(e.Value)
	}
	return f.of(e.Value) + " (95% interval " + f.between(e.Low, e.High) + ")"
}

// fixed has the given decimals, and never writes "-0".
func fixed(decimals int) format {
	return func(x float64) string {
		s := strconv.FormatFloat(x, 'f', decimals, 64)
		if strings.Trim(s, "-0.") == "" {
			return strings.TrimPrefix(s, "-")
		}
		return s
	}
}

// signed is fixed with a plus sign on gains.
func signed(decimals int) format {
	return func(x float64) string {
		s := fixed(decimals)(x)
		if x > 0 && strings.Trim(s, "0.") != "" {
			return "+" + s
		}
		return s
	}
}

// percent writes a share, and rounds to 0% or 100% only what is exactly so.
func percent(decimals int) format {
	return func(x float64) string {
		step := math.Pow10(-decimals)
		switch p := 100 * x; {
		case p > 1e-9 && p <= step/2:
			return "<" + fixed(decimals)(step) + "%"
		case p < 100-1e-9 && p >= 100-step/2:
			return ">" + fixed(decimals)(100-step) + "%"
		default:
			return fixed(decimals)(p) + "%"
		}
	}
}

var (
	count format = func(x float64) string { return text.Int(int(math.Round(x))) }

	general format = func(x float64) string {
		if math.Abs(x) >= 1e4 {
			return count(x)
		}
		return strconv.FormatFloat(x, 'g', 4, 64)
	}

	pValue format = func(p float64) string {
		if p < 0.001 {
			return "<0.001"
		}
		return fixed(3)(p)
	}

	yesNo format = func(x float64) string {
		if x == 0 {
			return "no"
		}
		return "yes"
	}
)
