package diag

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Within says at which byte of a text, such as a query, an input error with no place lies.
// If the error is then blamed on a place from Spanning, it gets that byte's own line.
func Within(text string, offset int, err error) error {
	var input *Error
	if offset < 0 || offset >= len(text) || !errors.As(err, &input) {
		return err
	}
	_, size := utf8.DecodeRuneInString(text[offset:])
	return &Error{Pos: input.Pos, Message: err.Error(), through: text[:offset+size]}
}

// Spanning returns the place of a value of several lines. source is the file from p on,
// and its first skip bytes, such as a line with YAML's |, are no part of the value.
func (p Pos) Spanning(source string, skip int) Pos {
	p.source = source
	p.skip = skip
	return p
}

// lastOf returns the place of the last character of the beginning of the value at p, or p if that
// is not how it begins. Reading the value may have changed spaces, and removed quotes and backslashes.
func (p Pos) lastOf(beginning string) Pos {
	at := Pos{File: p.File, Line: p.Line, Column: p.Column}
	wanted := []rune(strings.Join(strings.Fields(beginning), ""))

	for i, c := range p.source {
		switch {
		case len(wanted) == 0:
			return p
		case i < p.skip || unicode.IsSpace(c):
		case c == wanted[0] && len(wanted) == 1:
			return at
		case c == wanted[0]:
			wanted = wanted[1:]
		case !strings.ContainsRune(`'"\`, c):
			return p
		}

		at.Column++
		if c == '\n' {
			at.Line++
			at.Column = 1
		}
	}
	return p
}
