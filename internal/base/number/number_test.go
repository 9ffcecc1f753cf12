package number

import (
	"math"
	"testing"
)

func TestRounding(t *testing.T) {
	for _, c := range []struct {
		format string
		x      float64
		want   string
	}{
		{".3g", 3.2e-9, "3.2e-9"},
		{".2f", 3.2e-9, "3.2e-9"},
		{".0%", 3.2e-9, "3.2e-7%"},
		{"d", 0.3, "0.3"},
		{".2f", 0, "0.00"},
		{".3g", 0.30000000000000004, "0.3"},
		{".3g", 4500.4, "4500"},
		{".3g", -123456, "-123,456"},
		{"d", 123456, "123456"},
		{".3g", 0.99996, "1"},
		{".3g", 1234567.8, "1.23e6"},
		{".1e", 1500, "1.5e3"},
		{".1%", 0.256, "25.6%"},
		{".2f", 1e300, "1e300"},
		{".3p", 0, "< 0.001"},
		{".3p", 0.00099, "< 0.001"},
		{"=.3p", 0.9996, "> 0.999"},
		{"=.3p", 1, "= 1.000"},
		{".3p", 0.001, "0.001"},
		{".3p", -0.0001, "-1e-4"},
		{"=.3p", 0.0354, "= 0.035"},
		{"=.4p", 2e-17, "< 0.0001"},
	} {
		if f, err := Parse(c.format); err != nil || f.Round(c.x).String() != c.want {
			t.Errorf("%g as %s is %s, %v; want %s", c.x, c.format, f.Round(c.x), err, c.want)
		}
	}
}

func TestInfinityHasItsSign(t *testing.T) {
	for _, text := range []string{".3g", ".2f", ".1e", ".0%", "d"} {
		f, _ := Parse(text)
		got := f.Round(math.Inf(1)).String() + f.Round(math.Inf(-1)).HTML() + f.Round(math.Inf(-1)).LaTeX()
		if want := `∞−∞\ensuremath{-\infty}`; got != want {
			t.Errorf("%s gives %s", text, got)
		}
	}
}
