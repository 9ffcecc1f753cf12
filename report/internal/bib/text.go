package bib

import (
	"strings"

	"reprise/report/internal/doc"
)

// words returns text as a line, or nil if there is none.
func words(text string) []doc.Inline {
	if text == "" {
		return nil
	}
	return doc.Words(text)
}

func styled(style doc.Style, text []doc.Inline) []doc.Inline {
	if text == nil {
		return nil
	}
	return []doc.Inline{&doc.Styled{Style: style, Text: text}}
}

// link returns a link that shows some text, or else its address. What does not lead to the web is only text.
func link(address string, text []doc.Inline) []doc.Inline {
	if text == nil {
		text = words(address)
	}
	if !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return text
	}
	return []doc.Inline{&doc.Link{Address: address, Text: text}}
}

// joinText makes one node of each run of Text.
func joinText(text []doc.Inline) (joined []doc.Inline) {
	var run strings.Builder
	for _, n := range text {
		if t, ok := n.(*doc.Text); ok {
			run.WriteString(t.Text)
			continue
		}
		joined = append(joined, words(run.String())...)
		joined = append(joined, n)
		run.Reset()
	}
	return append(joined, words(run.String())...)
}

// join puts a separator between the parts that are not empty.
func join(separator string, parts ...[]doc.Inline) (text []doc.Inline) {
	for _, part := range parts {
		if text != nil && part != nil {
			text = append(text, words(separator)...)
		}
		text = append(text, part...)
	}
	return text
}

// Letters returns a work's text with no styles, and with maths as its TeX.
func Letters(text []doc.Inline) string {
	var out strings.Builder
	doc.Walk(&doc.Paragraph{Text: text}, func(n doc.Node) {
		switch n := n.(type) {
		case *doc.Text:
			out.WriteString(n.Text)
		case *doc.Verbatim:
			out.WriteString(n.Text)
		case *doc.Math:
			out.WriteString(n.Rows[0].TeX)
		}
	})
	return out.String()
}
