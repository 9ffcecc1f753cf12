package figure

import (
	"context"
	"encoding/base64"
	"fmt"
	"html"
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"reprise/internal/base/diag"
	"reprise/report/internal/tex"
)

// svgSurface writes SVG itself, since gonum's writer has no hover text and no shared
// outlines. Text stays text, with its length fixed, so a reader's fonts cannot move it.
type svgSurface struct {
	strings.Builder
	ctx    context.Context
	glyphs tex.Glyphs

	// tips numbers the titles of the wide picture. The narrow one borrows them, and so has them only by number.
	tips    map[string]int
	titles  int
	borrows bool
}

// Pictures are a figure as SVG.
type Pictures struct {
	// Wide and Narrow stand side by side in a page, which shows Narrow on phones. They hold every frame.
	Wide, Narrow string
	// Still is Wide with only the frame that shows at first. It is empty if there is no other.
	Still string
}

// SVG draws the figure, with a description for screen readers.
func (f *Figure) SVG(ctx context.Context, description string) (Pictures, error) {
	var p Pictures
	tips := map[string]int{}
	p.Wide = f.svg(f.wide(), &svgSurface{ctx: ctx, tips: tips}, description, true)
	p.Narrow = f.svg(f.narrow(), &svgSurface{ctx: ctx, tips: tips, borrows: true}, description, true)
	if f.controls != nil {
		p.Still = f.svg(f.wide(), &svgSurface{ctx: ctx, tips: map[string]int{}}, description, false)
	}
	return p, ctx.Err()
}

func (f *Figure) svg(d drawing, s *svgSurface, description string, allFrames bool) string {
	if s.ctx.Err() != nil {
		return ""
	}
	class := "wide"
	if s.borrows {
		class = "narrow"
	}
	s.glyphs.Prefix = "_" + f.spec.ID + "." + class[:1]
	d.surface = s
	d.tips = true
	if allFrames {
		d.wrapFrame = func(frame int, paint func()) { s.group(frame, frame == f.shown, paint) }
	}
	height := d.draw()

	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" class="plot %s" role="img" aria-label="%s" `+
		`width="%g" height="%g" viewBox="0 0 %[3]g %[4]g" font-family="Liberation Sans,Arial,Helvetica,sans-serif" `+
		`fill="none" stroke-linejoin="round">%s%s</svg>`+"\n",
		class, html.EscapeString(diag.Printable(description)), d.width, height, s.glyphs.Defs(), s.String())
}

// group wraps a frame's shapes, for the page's script to show and hide.
func (s *svgSurface) group(frame int, shown bool, paint func()) {
	state := `display="none"`
	if shown {
		state = `class="first"`
	}
	fmt.Fprintf(s, `<g data-frame="%d" %s>`, frame, state)
	paint()
	s.WriteString("</g>")
}

func short(x float64) string { return tex.Decimal(x, 1) }

func pair(p vg.Point) string { return short(float64(p.X)) + " " + short(-float64(p.Y)) }

func (s *svgSurface) path(p vg.Path) {
	s.WriteString(`<path d="`)
	for _, c := range p {
		switch c.Type {
		case vg.MoveComp:
			s.WriteString("M" + pair(c.Pos))
		case vg.LineComp:
			s.WriteString("L" + pair(c.Pos))
		case vg.ArcComp: // always a whole circle
			r := float64(c.Radius)
			fmt.Fprintf(s, "a%[1]s %[1]s 0 0 0-%[2]s 0a%[1]s %[1]s 0 0 0 %[2]s 0", short(r), short(2*r))
		case vg.CloseComp:
			s.WriteString("Z")
		}
	}
	s.WriteString(`"`)
}

func colorAttributes(attribute string, c color.NRGBA) string {
	out := fmt.Sprintf(` %s="#%02x%02x%02x"`, attribute, c.R, c.G, c.B)
	if c.A < 255 {
		out += fmt.Sprintf(` %s-opacity="%s"`, attribute, tex.Decimal(float64(c.A)/255, 2))
	}
	return out
}

func (s *svgSurface) stroke(p vg.Path, style draw.LineStyle) {
	s.path(p)
	s.WriteString(colorAttributes("stroke", style.Color.(color.NRGBA)))
	s.WriteString(` stroke-width="` + short(float64(style.Width)) + `"`)
	if style.Dashes != nil {
		s.WriteString(` stroke-dasharray="` + strings.Trim(fmt.Sprint(style.Dashes), "[]") + `"`)
	}
	s.WriteString("/>")
}

func (s *svgSurface) fill(p vg.Path, c color.NRGBA, tip string) {
	if c.A == 0 && tip == "" {
		return
	}
	s.path(p)
	s.WriteString(colorAttributes("fill", c))
	if isBox(p) && distance(p[0].Pos, p[2].Pos) > sharpFrom {
		s.WriteString(` shape-rendering="crispEdges"`)
	}

	number, known := s.tips[tip]
	switch {
	case tip == "":
		s.WriteString("/>")
	case s.borrows && known:
		fmt.Fprintf(s, ` data-tip="%d"/>`, number)
	default:
		s.WriteString("><title>" + html.EscapeString(tip) + "</title></path>")
		if !s.borrows {
			s.tips[tip] = s.titles
			s.titles++
		}
	}
}

// sharpFrom is the diagonal above which a box is no marker, and so has its edges put on whole pixels.
const sharpFrom = 10

func (s *svgSurface) flatten(area vg.Rectangle, paint func(surface)) {
	r := newRaster(s.ctx, area, 2)
	r.anyPage = true
	paint(r)
	if s.ctx.Err() != nil {
		return // SVG reports it
	}

	png, err := encode(s.ctx, compact(r.pixels))
	if err != nil {
		return // only the context ends it
	}
	fmt.Fprintf(s, `<image x="%s" y="%s" width="%s" height="%s" preserveAspectRatio="none" `+
		`href="data:image/png;base64,%s"/>`,
		short(float64(area.Min.X)), short(-float64(area.Max.Y)), short(float64(area.Size().X)),
		short(float64(area.Size().Y)), base64.StdEncoding.EncodeToString(png))
}

func (s *svgSurface) text(l label, at vg.Point, size float64, c color.NRGBA, upright bool) {
	if len(l) == 0 {
		return
	}
	turn := ""
	if upright {
		turn = " rotate(-90)"
	}
	fmt.Fprintf(s, `<g class="label" transform="translate(%s)%s" font-size="%s"%s>`,
		pair(at), turn, short(size), colorAttributes("fill", c))

	x := 0.0
	for _, r := range l {
		s.run(r, x, size)
		x += size * r.width()
	}
	s.WriteString("</g>")
}

func (s *svgSurface) run(r run, x, size float64) {
	// Spaces at the ends become a shift, since SVG would drop them.
	text := strings.Trim(r.text, " ")
	start := x + size*run{text: strings.TrimSuffix(r.text, strings.TrimLeft(r.text, " "))}.width()

	switch {
	case r.formula != nil:
		scale := tex.Decimal(size*mathScale/1000, 5)
		fmt.Fprintf(s, `<g transform="matrix(%s 0 0 -%[1]s %s 0)">%s</g>`, scale, short(x), s.glyphs.Use(r.formula))
	case r.raised:
		fmt.Fprintf(s, `<text x="%s" y="%s" font-size="%s">%s</text>`,
			short(start), short(-raisedBy*size), short(raisedScale*size), html.EscapeString(text))
	case text != "":
		fmt.Fprintf(s, `<text x="%s" textLength="%s">%s</text>`,
			short(start), short(size*run{text: text}.width()), html.EscapeString(text))
	}
}
