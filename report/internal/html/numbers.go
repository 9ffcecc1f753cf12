package html

import (
	"strings"

	"reprise/internal/base/number"
)

// numeral returns a number in running text or in a table. If it is not written as a program
// would read it, it carries that form for a copy, or 9.9 × 10⁵ would paste as 9.9 × 105.
func numeral(n number.Rounded) string {
	shown := n.HTML()
	copied := strings.ReplaceAll(n.String(), ",", "")
	if copied == shown {
		return shown
	}
	return `<span data-copy="` + escape(copied) + `">` + shown + "</span>"
}
