package figure

import (
	"maps"
	"slices"

	"gonum.org/v1/plot/vg"
)

// mark is one way to draw a series. Each has a file of its own, and a line in marks.
// A mark may also be a summarizer, an arranger or a finisher.
type mark interface {
	traits() traits
	draw(p plotter)
	// drawEarlier shows, over the present marks, how a series of an earlier bundle differs. Every change must show.
	drawEarlier(p plotter, changes []change)
	// swatch draws the legend's sample.
	swatch(s surface, st style, within vg.Rectangle)
}

// summarizer makes the rows to draw out of those of a query, which it does not change.
type summarizer interface {
	summarize(raw sample) (rows, error)
}

// arranger completes the data of a series once they have their places, and may widen its scales.
type arranger interface {
	arrange(b *builder, s *series)
}

// finisher draws more of a series once all of its layer is drawn.
type finisher interface {
	finish(p plotter)
}

// traits are what the other stages need to know of a mark.
type traits struct {
	needs    needs
	takes    []string // of the fields that only some marks have
	stacks   bool     // it can stand on other series
	slotted  bool     // it stands on a category, beside other series
	joined   bool     // its rows make one curve
	unbroken bool     // its curve has dashes only once the hues have run out
	tiled    bool     // its colour is a value on the z scale
}

// needs says which of x and y a layer must have.
type needs int

const (
	bothAxes   needs = iota
	eitherAxis       // one and not the other, as a rule
	anyAxis          // one or both, as a box
	onlyX            // it works out y itself, as a histogram
)

func marks() map[string]mark {
	return map[string]mark{
		"area":      area{},
		"bars":      bars{},
		"box":       boxPlot{},
		"ecdf":      ecdf{},
		"heatmap":   heatmap{},
		"histogram": histogram{},
		"line":      line{},
		"points":    points{},
		"rule":      rule{},
		"step":      step{},
		"violin":    violin{},
	}
}

func markNames() []string { return slices.Sorted(maps.Keys(marks())) }
