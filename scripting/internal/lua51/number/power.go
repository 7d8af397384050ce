package number

import "math"

// Go's powers and logarithms can be off in the last digits, which shows as soon as a script rounds:
// math.floor(27^(1/3)) would be 2. These work at twice the precision, so they round as C's do.

// wide is the unrounded sum of a number and a much smaller one.
type wide struct{ high, low float64 }

var (
	ln2    = wide{0.6931471805599453, 2.3190468138462996e-17}
	log10e = wide{0.4342944819032518, 1.098319650216765e-17}
	// oddReciprocals are 1/7, 1/5, 1/3 and 1/1.
	oddReciprocals = [...]wide{divide(1, wide{high: 7}), divide(1, wide{high: 5}), divide(1, wide{high: 3}), {high: 1}}
)

func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	return exactSum(product, math.FMA(a.high, b.high, -product)+a.high*b.low+a.low*b.high)
}

func divide(a float64, b wide) wide {
	quotient := a / b.high
	return wide{quotient, (math.FMA(-quotient, b.high, a) - quotient*b.low) / b.high}
}

// wideLog takes a finite x above 0. It sums ln m = 2s(1 + s²/3 + s⁴/5 + ...), where s = (m-1)/(m+1).
func wideLog(x float64) wide {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	s := divide(m-1, exactSum(m, 1))
	square := s.times(s)
	var series wide
	for odd := 29.0; odd > 7; odd -= 2 {
		series.high = series.high*square.high + 1/odd
	}
	for _, term := range oddReciprocals {
		series = series.times(square).plus(term)
	}
	return series.times(wide{2 * s.high, 2 * s.low}).plus(ln2.times(wide{high: float64(exponent)}))
}

func isOrdinary(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// refine corrects an estimate of the number whose logarithm is known.
func refine(estimate float64, log wide) float64 {
	reached := wideLog(math.Abs(estimate))
	return math.FMA(estimate, log.plus(wide{-reached.high, -reached.low}).high, estimate)
}

// Pow is Lua's ^ operator.
func Pow(x, y float64) float64 {
	if y == 2 {
		return x * x
	}
	estimate := math.Pow(x, y)
	// Go's result is already right for these, or is a whole number that it reached without rounding.
	exact := y == 0.5 || x == math.Trunc(x) && y == math.Trunc(y) && y >= 0 && math.Abs(estimate) < 1<<53
	if exact || !isOrdinary(math.Abs(estimate)) || !isOrdinary(math.Abs(x)) || !isOrdinary(math.Abs(y)) {
		return estimate
	}
	return refine(estimate, wideLog(math.Abs(x)).times(wide{high: y}))
}

// Exp is math.exp.
func Exp(x float64) float64 {
	estimate := math.Exp(x)
	if !isOrdinary(estimate) {
		return estimate
	}
	return refine(estimate, wide{high: x})
}

// Log is math.log.
func Log(x float64) float64 {
	if !isOrdinary(x) {
		return math.Log(x)
	}
	return wideLog(x).high
}

// Log10 is math.log10.
func Log10(x float64) float64 {
	if !isOrdinary(x) {
		return math.Log(x)
	}
	return wideLog(x).times(log10e).high
}
