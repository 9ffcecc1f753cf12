package sqldb

import (
	"bytes"
	"context"
	"fmt"
	"regexp"

	"reprise/engine/table"
	"reprise/internal/base/store"
)

// doubts returns warnings about the query that has just given t, where SQLite's rules may surprise its author.
// They stay warnings, as stored bundles must keep their numbers.
func (db *DB) doubts(ctx context.Context, c *compiled, t *table.Table) []string {
	var doubts []string
	if db.showedZero.Load() {
		doubts = append(doubts, fmt.Sprintf("format shows a NULL as 0 in the query %q; "+
			"leave it NULL, as with iif(x IS NULL, NULL, format('%%.2f', x))", c.clipped()))
	}
	if db.roundsDown(ctx, c, t) {
		doubts = append(doubts, fmt.Sprintf("dividing whole numbers rounds down, which changes the result of the "+
			"query %q; write 1.0 * a / b, or CAST(a / b AS INT) if that is meant", c.clipped()))
	}
	return doubts
}

var (
	// slashOrQuoted matches a division, and the texts, names and comments in which a slash is none.
	slashOrQuoted = regexp.MustCompile(`(?s)'[^']*'|"[^"]*"|` + "`[^`]*`" + `|\[[^\]]*\]|--[^\n]*|/\*.*?(\*/|$)|/`)
	// makesInteger matches the usual sources of an integer. A table's own numbers are all REAL.
	makesInteger = regexp.MustCompile(`(?i)\b(count|sum|length|row_number|rank|rowid)\b|(^|[^\w.])\d+\s*/\s*\d`)
)

// mostStepsTwice bounds the queries that run a second time, to about a tenth of a second.
const mostStepsTwice = 1e7

// roundsDown reports whether a query gives another result if no division in it is one of integers.
// SQLite knows a value's type only as it runs, so nothing short of running tells.
func (db *DB) roundsDown(ctx context.Context, c *compiled, t *table.Table) bool {
	exact := *c
	exact.query = slashOrQuoted.ReplaceAllStringFunc(c.query, func(token string) string {
		if token == "/" {
			return " * 1.0 /"
		}
		return token
	})
	if exact.query == c.query || db.meter.spent > mostStepsTwice || !makesInteger.MatchString(c.query) {
		return false
	}

	// The changed query may count on rounding to end, as a recursion that halves does.
	bounded := &meter{limits: db.limits, left: 2 * mostStepsTwice}
	other, err := db.run(ctx, &exact, bounded)
	return err == nil && !bytes.Equal(store.Encode(t), store.Encode(other))
}
