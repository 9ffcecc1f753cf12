package dataset

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reprise/engine/table"
	"reprise/internal/base/diag"
)

// This file is about whole numbers that are too long for a float. One with no sign is read as text.
// One with a sign is rounded, with a warning, since stored bundles hold it so.

var longDigits = regexp.MustCompile(`^\d{16,}$`)

// LosesDigits reports whether a field is a long whole number, such as an identifier, that a float would change.
func LosesDigits(field string) bool {
	if len(field) < 16 || !longDigits.MatchString(field) {
		return false
	}
	x, _ := table.ParseNumber(field)
	return strconv.FormatFloat(x, 'f', -1, 64) != field
}

// noteRounding keeps a field that was read as a number, if it is the column's first to lose digits.
func (r *fieldReader) noteRounding(field string) {
	digits := strings.TrimLeft(field, "+-−")
	hasSign := len(digits) < len(field)
	if r.rounded == "" && hasSign && LosesDigits(digits) {
		r.rounded = field
	}
}

// warnOfRounding tells of the field that noteRounding kept, if any, at the first row that has its value.
func (d *Data) warnOfRounding(column int, field string, o *Options) {
	if field == "" {
		return
	}

	x, _ := o.parseNumber(field) // it was read as one
	hasValue := func(row []table.Value) bool { return row[column] == table.Float(x) }
	row := slices.IndexFunc(d.Rows, hasValue)
	if row < 0 { // na lists it
		return
	}

	name := d.Columns[column]
	o.warn(d.at(row), "%s in column %s has more digits than a number can keep, and is rounded; "+
		"to read the column as text, set text: [%s]", diag.Clip(field), name, yamlWord(name))
}
