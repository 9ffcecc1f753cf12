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

// body returns the body.tex of a template with one claim, whose query gives a verdict.
func body(t *testing.T, template, holds string) string {
	opened, r, err := open(t, map[string]string{
		"m.yaml": "version: 1\ntemplate: t.md\nclaims: {c: {says: It is so., query: SELECT " + holds + " AS holds}}\n",
		"t.md":   template,
	})
	if err != nil {
		t.Fatal(err)
	}

	for _, f := range must(opened.LaTeX(t.Context(), r)) {
		if f.Path == "body.tex" {
			return string(f.Data)
		}
	}
	return ""
}

func TestAManuscriptMayLeaveOutOnlyClaimsThatAreAsExpected(t *testing.T) {
	const placed = "---\nmanuscript_claims: placed\n---\n"
	for _, c := range []struct {
		template, holds string
		shows           bool
	}{
		{"Text.", "1", true},
		{placed + "Text.", "1", false},
		{placed + "Text.", "0", true},
		{placed + "See @claim-c.", "1", true},
		{placed + "See [it](#claim-c).", "1", true},
		{placed + block("claims", ""), "1", true},
		{placed + block("claim", "c"), "1", true},
	} {
		if got := body(t, c.template, c.holds); strings.Contains(got, `\label{claim-c}`) != c.shows {
			t.Errorf("%q with holds = %s gives\n%s", c.template, c.holds, got)
		}
	}
}

func TestTheAuthorsOwnStatementReplacesOurs(t *testing.T) {
	for heading, isOwn := range map[string]bool{
		"Reproducibility":              true,
		"Data and code availability":   true,
		"Data Availability Statement":  true,
		"Reproducibility of the assay": false,
		"Nitrogen availability":        false,
	} {
		if got := body(t, "## "+heading+" {-}\n\nText.", "1"); strings.Contains(got, "from the bundle") == isOwn {
			t.Errorf("under %q the manuscript is\n%s", heading, got)
		}
	}
}

func TestAManualKeepsItsAddress(t *testing.T) {
	opened, r, err := open(t, map[string]string{
		"m.yaml": "version: 1\ntemplate: t.md",
		"t.md":   "---\nbibliography: r.bib\n---\nIn R [@r].",
		"r.bib":  "@Manual{r, title = {R}, organization = {R Foundation}, address = {Vienna}, year = {2024}}",
	})
	if err != nil {
		t.Fatal(err)
	}

	var stating []string
	for _, f := range append(must(opened.Render(t.Context(), r)), must(opened.LaTeX(t.Context(), r))...) {
		if strings.Contains(string(f.Data), "R Foundation, Vienna") {
			stating = append(stating, f.Path)
		}
	}
	if got := strings.Join(stating, " "); got != "index.html references.bib" {
		t.Errorf("the address is in %q", got)
	}
}
