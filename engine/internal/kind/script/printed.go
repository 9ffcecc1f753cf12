package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reprise/engine/internal/dataset"
	"reprise/internal/base/diag"
	"reprise/internal/base/source"
)

// stdout is the word for results that a script prints.
const stdout = "stdout"

// printedJSON matches an object that starts a line: on that line alone, or spread down to a line with its
// closing brace.
var printedJSON = regexp.MustCompile(`(?m)^\{[ \t]*\n(?:[ \t].*\n)*\}[ \t]*$|^\{[ \t]*".*`)

// parsePrinted reads standard output: its JSON objects, among which other lines are a log, or else all of it.
func parsePrinted(printed []byte, options dataset.Options) (*dataset.Data, error) {
	text, err := source.Decode(printed, stdout)
	if err != nil {
		return nil, err
	}
	trimmed := strings.TrimSpace(text)
	first, _, _ := strings.Cut(trimmed, "\n")
	const advice = "print JSON objects that each start a line, or only CSV with a header"
	if trimmed == "" {
		return nil, fmt.Errorf("it printed no results; %s", advice)
	}

	isArray := strings.HasSuffix(trimmed, "]") && strings.HasPrefix(strings.Join(strings.Fields(trimmed), ""), "[{")
	if isArray {
		return dataset.Parse([]byte(text), stdout+".json", options)
	}
	if objects := printedJSON.FindAllStringIndex(text, -1); objects != nil {
		return dataset.Parse(blankBetween(text, objects), stdout+".json", options)
	}

	data, err := dataset.Parse([]byte(text), stdout+".csv", options)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, advice)
	}
	isProse := len(data.Rows) == 0 || strings.HasPrefix(first, "{") ||
		len(data.Columns) == 1 && (strings.Contains(first, " ") || data.Rows[0][0].IsText()) ||
		slices.ContainsFunc(data.Columns, loggedValue.MatchString)
	if isProse {
		return nil, fmt.Errorf("it printed %q, which is not a table of results; %s", diag.Clip(first), advice)
	}
	return data, nil
}

// loggedValue matches a field such as "loss: 0.3" or "loss 0.3", which shows that a header is a line of a log.
var loggedValue = regexp.MustCompile(`[:=] ?-?\d|\s-?\d*\.\d`)

// blankBetween returns the given spans of a text on their own lines, so that a message's line is right.
func blankBetween(text string, spans [][]int) []byte {
	var out []byte
	end := 0
	for _, span := range spans {
		out = append(out, strings.Repeat("\n", strings.Count(text[end:span[0]], "\n"))...)
		out = append(out, text[span[0]:span[1]]...)
		end = span[1]
	}
	return out
}
