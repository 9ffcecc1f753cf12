package report_test

import (
	"strings"
	"testing"

	"reprise/report"
)

func TestTheSeedIsStatedOnlyIfSomethingTakesIt(t *testing.T) {
	for _, isSeeded := range []bool{false, true} {
		r := studyResult(t, "Text.")
		r.Experiments[0].Unseeded = true
		r.Experiments[1].Unseeded = !isSeeded
		template := must(report.Open(t.Context(), r, report.Options{}))

		stated := 0
		for _, f := range append(must(template.Render(t.Context(), r)), must(template.LaTeX(t.Context(), r))...) {
			if strings.Contains(string(f.Data), "with seed 0") {
				stated++
			}
		}
		if isSeeded && stated != 2 || !isSeeded && stated != 0 {
			t.Errorf("seeded is %v, and %d files state the seed", isSeeded, stated)
		}
	}
}
