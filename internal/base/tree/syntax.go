package tree

import (
	"errors"
	"io"
	"regexp"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"
)

var (
	libraryPrefix = regexp.MustCompile(`^yaml: (?:line \d+: )?`)
	innerColon    = regexp.MustCompile(`^[\s-]*\w+:\s+[^"'{\[\s#][^#]*?(:\s)|\w:\s+[^"',{}\[\]]*\s(\?)\s`)
	anchorName    = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
)

// complaint returns what the library has against the syntax of some lines, if anything.
func complaint(lines []string) string {
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "\n") + "\n"))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return ""
		} else if err != nil {
			return err.Error()
		}
	}
}

// syntaxError finds the line and the likely cause of the library's error. The library gives
// no column, and for many faults the line before that on which the enclosing block began.
func (r *reader) syntaxError(err error) error {
	message := libraryPrefix.ReplaceAllString(err.Error(), "")
	if m := anchorName.FindStringSubmatch(message); m != nil {
		before, _, _ := strings.Cut(r.text, "*"+m[1])
		return r.pos(1+strings.Count(before, "\n"), 1).Errorf(
			"there is no anchor &%s before this line; put text that starts with * in quotes", m[1])
	}

	// The fault shows on the first line with which the text gives the same complaint.
	lines := strings.Split(strings.TrimRight(r.text, "\n"), "\n")
	whole := complaint(lines)
	shown := sort.Search(len(lines)-1, func(i int) bool { return complaint(lines[:i+1]) == whole })

	for i := max(shown-1, 0); i <= shown; i++ {
		if err := r.invisibleFault(lines[i], i+1); err != nil {
			return err
		}
	}
	if fix, ok := findRepair(lines, shown); ok {
		return r.pos(fix.line+1, fix.column+1).Errorf("%s", fix.advice)
	}

	// A slip that is made on several lines has no repair of one.
	if fixes := addQuotes(lines[shown]); fixes != nil && strings.Contains(message, "expected ',' or") {
		fix := fixes[len(fixes)-1]
		return r.pos(shown+1, fix.column+1).Errorf("%s", fix.advice)
	}
	if m := innerColon.FindStringSubmatchIndex(lines[shown]); m != nil {
		return r.pos(shown+1, max(m[2], m[4])+1).Errorf("%s", colonAdvice)
	}

	if strings.Contains(message, "escape") || strings.Contains(message, "hexdecimal") { // the library's spelling
		message += "; put text with backslashes in single quotes"
	}
	return r.pos(shown+1, 1).Errorf("this is not valid YAML: %s", message)
}

func (r *reader) invisibleFault(text string, line int) error {
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t\u00a0"))]
	if at := strings.IndexAny(indent, "\t\u00a0"); at >= 0 {
		return r.pos(line, at+1).Errorf("this line is indented with a tab or a no-break space; indent with spaces")
	}
	if strings.Contains(text, ":\u00a0") {
		return r.pos(line, 1).Errorf("a no-break space follows the colon; type an ordinary space")
	}
	return nil
}
