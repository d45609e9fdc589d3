package table

import (
	"fmt"
	"math"
)

// Percent prints a share from 0 to 1 as 94.7.
func Percent(share float64) string { return fmt.Sprintf("%.1f", 100*share) }

// Points prints a difference of two shares as +1.3.
func Points(diff float64) string {
	if math.Abs(diff) < 0.0005 {
		return "0.0"
	}
	return fmt.Sprintf("%+.1f", 100*diff)
}

// Interval prints two bounds with Percent or Points.
func Interval(format func(float64) string, low, high float64) string {
	return "[" + format(low) + ", " + format(high) + "]"
}

// P prints a p-value.
func P(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}
