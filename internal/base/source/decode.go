package source

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"reprise/internal/base/diag"
)

// Decode returns the contents of the named file as UTF-8 with LF line ends.
func Decode(data []byte, name string) (string, error) {
	text, err := clean(data, name)
	return string(text), err
}

// clean is Decode without a copy. A bundle stores its result and cleans
// that again to verify, so a second pass must change nothing.
func clean(data []byte, name string) (text []byte, err error) {
	text = data
	valid := utf8.Valid(text)
	if !valid { // it may be UTF-16
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		valid = err == nil && utf8.Valid(text)
	}

	text = bytes.TrimLeft(text, "\ufeff")
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) // always a copy
		for i, c := range text {
			if c == '\r' {
				text[i] = '\n'
			}
		}
	}

	if valid && bytes.IndexByte(text, 0) < 0 {
		return text, nil
	}
	bad := max(0, bytes.IndexAny(text, "\x00\uFFFD"))
	at := diag.Pos{File: name, Line: 1 + bytes.Count(text[:bad], []byte("\n"))}
	return nil, at.Errorf("this is not UTF-8 text; save the file with the encoding UTF-8")
}
