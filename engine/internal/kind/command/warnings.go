package command

import (
	"slices"
	"strings"

	"reprise/engine/internal/manifest"
	"reprise/engine/table"
	"reprise/internal/base/tree"
)

// warnOfLostPoint finds a value such as 1.0, which a command gets as 1.
func warnOfLostPoint(v manifest.Value, given string) {
	written := v.Literal()
	isFloat := written.Kind == tree.Scalar && strings.Contains(written.Text, ".")
	if isFloat && !strings.ContainsAny(given, ".e") {
		v.Warnf("is %s, but the program gets the whole number %s; kind: script keeps it a float", written.Text, given)
	}
}

// warnOfGaps finds a column NAME_output that some runs lack. Each run by itself leaves out a column that repeats
// its axis, and the stored tables of format 1 have those gaps, so they cannot be filled.
func warnOfGaps(e *manifest.Experiment, t *table.Table) {
	for _, name := range slices.Concat(e.Axes, []string{"run"}) {
		i := t.Index(name + "_output")
		if i >= 0 && slices.ContainsFunc(t.Rows, func(row []table.Value) bool { return row[i].IsNull() }) {
			e.Manifest.Warnf(e.Pos, "%s has NULL in %s for a run whose printed %s only repeats the one it was given; "+
				"query coalesce(%[2]s, %[3]s), or use kind: script, which keeps it", e.Name, t.Columns[i], name)
		}
	}
}
