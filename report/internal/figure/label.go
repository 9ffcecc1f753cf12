package figure

import (
	"slices"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"reprise/internal/base/diag"
	"reprise/report/internal/tex"
)

// label is a line of text and maths. Its lengths are in ems.
type label []run

type run struct {
	text    string
	raised  bool // as an exponent
	formula *tex.Formula
	source  string // of the formula
}

const (
	mathScale   = 1.08 // makes the maths font's letters as tall as the text's
	raisedScale = 0.75
	raisedBy    = 0.42
	unitsPerEm  = 2048
)

var sans = sync.OnceValue(func() *sfnt.Font {
	f, err := sfnt.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err) // the font is part of the program
	}
	return f
})

// glyph returns a character's place in the font and its width. One that the font lacks is 0, an em wide.
func glyph(r rune) (sfnt.GlyphIndex, float64) {
	index, err := sans().GlyphIndex(nil, r)
	if err != nil || index == 0 {
		return 0, 1
	}
	advance, _ := sans().GlyphAdvance(nil, index, fixed.I(unitsPerEm), font.HintingNone)
	return index, float64(advance) / 64 / unitsPerEm
}

func (r run) width() (w float64) {
	if r.formula != nil {
		return r.formula.Width / 1000 * mathScale
	}
	for _, c := range r.text {
		_, advance := glyph(c)
		w += advance
	}
	if r.raised {
		w *= raisedScale
	}
	return w
}

func (l label) width() (w float64) {
	for _, r := range l {
		w += r.width()
	}
	return w
}

func widest(lines []label) (w float64) {
	for _, l := range lines {
		w = max(w, l.width())
	}
	return w
}

func plain(text string) label { return label{{text: diag.Printable(text)}} }

// and returns the label with another after a comma.
func (l label) and(next label) label {
	if l == nil {
		return next
	}
	return slices.Concat(l, plain(", "), next)
}

// label typesets an author's text, in which dollars mark maths.
func (s *Spec) label(text string) (l label, err error) {
	for k, piece := range tex.Split(text) {
		r := plain(piece)[0]
		if k%2 == 1 {
			r = run{}
			r.formula, err = s.Setter.Typeset(piece, false)
			if err != nil {
				return nil, err
			}
			r.source, _ = s.Setter.Expand(piece) // as it did for Typeset
		}
		if piece != "" {
			l = append(l, r)
		}
	}
	return l, nil
}

// authored is label for a text that has been checked.
func (s *Spec) authored(text string) label {
	l, _ := s.label(text)
	return l
}

// columnLabel returns what stands for a column.
func (s *Spec) columnLabel(column string) label {
	if text, ok := s.Labels[column]; ok {
		return s.authored(text)
	}
	return plain(column)
}
