package number

import (
	"math"
	"strconv"
	"strings"
)

// NoPrecision is the Precision of a Spec that gives none.
const NoPrecision = -1

// Spec is one conversion of C's printf, such as "%-8.3f".
type Spec struct {
	Flags            string
	Width, Precision int
	Verb             byte
}

func (s Spec) has(flag byte) bool { return strings.IndexByte(s.Flags, flag) >= 0 }

// Pad fills text out to the width with spaces.
func (s Spec) Pad(text string) string {
	if s.has('-') {
		return text + strings.Repeat(" ", max(s.Width-len(text), 0))
	}
	return strings.Repeat(" ", max(s.Width-len(text), 0)) + text
}

func (s Spec) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.has('+'):
		return "+"
	case s.has(' '):
		return " "
	}
	return ""
}

func (s Spec) finish(prefix, digits string, mayZeroFill bool) string {
	if mayZeroFill && s.has('0') && !s.has('-') {
		digits = zeroFill(digits, s.Width-len(prefix))
	}
	if s.Verb < 'a' {
		return s.Pad(strings.ToUpper(prefix + digits))
	}
	return s.Pad(prefix + digits)
}

func zeroFill(digits string, width int) string {
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}

// Integer formats n for the verbs d, i, o, u, x and X.
func (s Spec) Integer(n float64) string {
	// C leaves a number out of range undefined. This is what it gives on x86-64, here on every processor.
	bits := uint64(1) << 63
	signed := s.Verb == 'd' || s.Verb == 'i'
	switch {
	case n >= -(1<<63) && n < 1<<63:
		bits = uint64(int64(n))
	case !signed && n >= 1<<64:
		bits = 0
	case !signed && n > 0:
		bits = uint64(n)
	}
	prefix, base := "", 10
	switch s.Verb {
	case 'd', 'i':
		if prefix = s.sign(int64(bits) < 0); int64(bits) < 0 {
			bits = -bits
		}
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; s.has('#') && bits != 0 {
			prefix = "0x"
		}
	}
	digits := zeroFill(strconv.FormatUint(bits, base), s.Precision)
	if bits == 0 && s.Precision == 0 {
		digits = ""
	}
	if s.Verb == 'o' && s.has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return s.finish(prefix, digits, s.Precision == NoPrecision)
}

// Float formats n for the verbs e, E, f, g and G.
func (s Spec) Float(n float64) string {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return s.finish(s.sign(n < 0), Format(math.Abs(n)), false)
	}
	verb, precision, size := s.Verb|0x20, s.Precision, math.Abs(n)
	if precision == NoPrecision {
		precision = 6
	}
	if verb == 'g' {
		verb, precision = 'e', max(precision, 1)-1
		_, power, _ := strings.Cut(strconv.FormatFloat(size, 'e', precision, 64), "e")
		if exponent, _ := strconv.Atoi(power); exponent >= -4 && exponent <= precision {
			verb, precision = 'f', precision-exponent
		}
	}
	digits, exponent, hasExponent := strings.Cut(strconv.FormatFloat(size, verb, precision, 64), "e")
	if s.has('#') && precision == 0 {
		digits += "."
	} else if !s.has('#') && precision > 0 && s.Verb|0x20 == 'g' {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if hasExponent {
		digits += "e" + exponent
	}
	return s.finish(s.sign(math.Signbit(n)), digits, true)
}
