// Package number converts between numbers and text as Lua 5.1 does.
package number

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Space holds the characters that may surround a number.
const Space = " \t\n\v\f\r"

// Format writes n as C's "%.14g" does, but never gives NaN a sign, which differs between processors.
func Format(n float64) string {
	var buffer [32]byte
	return string(Append(buffer[:0], n))
}

// Append is Format onto the end of text.
func Append(text []byte, n float64) []byte {
	switch {
	case n != 0 && math.Abs(n) < 1e14 && n == math.Trunc(n):
		return strconv.AppendInt(text, int64(n), 10)
	case math.IsNaN(n):
		return append(text, "nan"...)
	case math.IsInf(n, 1):
		return append(text, "inf"...)
	case math.IsInf(n, -1):
		return append(text, "-inf"...)
	}
	return strconv.AppendFloat(text, n, 'g', 14, 64)
}

// Parse reads a decimal or hexadecimal number, as C's strtod does.
func Parse(text string) (float64, bool) {
	text = strings.Trim(text, Space)
	if text == "" || strings.Contains(text, "_") {
		return 0, false
	}
	digits := strings.TrimLeft(text, "+-")
	if len(digits) > 2 && digits[0] == '0' && digits[1]|0x20 == 'x' && !strings.ContainsAny(digits, "pP") {
		text += "p0"
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

// Mod is Lua's % operator.
func Mod(a, b float64) float64 {
	return a - float64(math.Floor(a/b)*b) // the conversion forbids a fused multiply, which rounds differently
}
