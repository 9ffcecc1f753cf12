package figure

import (
	"errors"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
)

// area fills from 0, or from the area below it in a stack, up to a line.
type area struct{}

func (area) traits() traits {
	t := step{}.traits()
	t.stacks = true
	return t
}

func (area) arrange(b *builder, s *series) { b.stand(s) }

// checkAreas refuses a stack in which an area lacks a position, since it would cut across those above it.
func (b *builder) checkAreas() error {
	last := map[stackKey][]float64{}
	for _, s := range b.allSeries() {
		if s.mark != (area{}) || !s.source.stacked() || s.earlier {
			continue
		}

		var positions []float64
		for _, d := range s.data {
			if d.placed() {
				positions = append(positions, d.at)
			}
		}
		slices.Sort(positions)

		stack := stackKey{panel: s.panel, frame: s.frame, axis: s.source.axis}
		if below, ok := last[stack]; ok && !slices.Equal(below, positions) {
			return errors.New("stacks areas whose rows are at different places; add the missing rows, with 0")
		}
		last[stack] = positions
	}
	return nil
}

func areaColor(st style) color.NRGBA {
	if st.sheer {
		return faded(st.color, 0.25)
	}
	return faded(st.color, 0.6)
}

func (area) draw(p plotter) {
	for _, run := range stretches(p.data, datum.placed) {
		p.fillWithin(between(p.edge(run, direct, baseOf), p.edge(run, direct, valueOf)), areaColor(p.style), "")
	}
	p.drawCurve(direct)
}

func (area) drawEarlier(p plotter, changes []change) {
	p.traceCurve(direct, changes)
	for _, run := range stretches(p.data, datum.placed) {
		p.ghost(p.edge(run, direct, valueOf))
	}
}

func (area) swatch(s surface, st style, r vg.Rectangle) {
	blockSwatch(s, st, r, areaColor(st))
}
