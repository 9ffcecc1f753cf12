package dataset

import (
	"cmp"

	"reprise/internal/base/diag"
)

// blank is a run of rows whose fields are all empty.
type blank struct {
	line, count int
	// lone is set for a single field, "", which only a missing value gives.
	lone bool
}

func addBlank(blanks []blank, line int, fields []string) []blank {
	if last := len(blanks) - 1; last >= 0 && blanks[last].line+blanks[last].count == line {
		blanks[last].count++
		return blanks
	}
	return append(blanks, blank{line: line, count: 1, lone: len(fields) == 1})
}

// checkBlanks tells of the rows that were left out for being blank. A spreadsheet
// writes them as padding, and pandas for rows of missing values.
func (o *Options) checkBlanks(file string, blanks []blank, lastLine int) error {
	if len(blanks) == 0 || o.BlankRows == "drop" {
		return nil
	}

	first := blanks[0]
	at := diag.Pos{File: file, Line: first.line}
	if o.byPosition && (first.line < lastLine || first.lone) {
		return at.Errorf("this row has no values, and without it the others would shift; " +
			"fill it in, or set blank_rows: drop if it is only a gap")
	}

	count := 0
	for _, b := range blanks {
		count += b.count
	}
	keep := ", or blank_rows: keep for rows of NULL"
	if o.byPosition {
		keep = ""
	}
	o.warn(at, "%s with no values left out, from here on; set blank_rows: drop to accept that%s",
		diag.Plural(count, "row"), keep)
	return nil
}

// gaps counts the places between two rows, and those of them that hold more than a line end.
type gaps struct {
	places, count int
	firstLine     int
}

func (g *gaps) add(line, next int) {
	g.places++
	if next > line+1 {
		g.count++
		g.firstLine = cmp.Or(g.firstLine, line+1)
	}
}

// warnOfGaps is for a file of one column, where some programs write a missing value as an empty line.
func (o *Options) warnOfGaps(file string, g gaps) {
	doubleSpaced := g.count > 1 && g.count == g.places
	if g.count > 0 && !doubleSpaced && o.BlankRows != "drop" {
		o.warn(diag.Pos{File: file, Line: g.firstLine},
			"an empty line is no row; write NA for a missing value, or set blank_rows: drop if it is only a gap")
	}
}
