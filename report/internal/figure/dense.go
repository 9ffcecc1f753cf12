package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// A page stays light by two means: a long curve keeps only the points that can be seen,
// and a layer with more shapes than this is kept as pixels.
const mostShapes = 5000

const (
	longCurve    = 1000 // points, beyond which a curve is thinned
	thinnedWidth = 0.5  // of a column in which a curve keeps its highest and lowest point
	shapePoints  = 20   // points of a curve that weigh as much as a shape with its tip

	mostHovered   = 150  // points of one curve that show their values
	hoveredInAll  = 2000 // and of all of a layer's curves
	fewestHovered = 3
)

// weigh decides which sources are dense, and how many points of their curves show values.
func (f *Figure) weigh() {
	weights := map[*source]int{}
	curves := map[*source]int{}
	for _, s := range f.allSeries() {
		n := len(s.data)
		if s.mark.traits().joined || s.mark == (violin{}) {
			ordered := slices.IsSortedFunc(s.data, func(a, b datum) int { // cmp.Compare would put a gap's NaN first
				if a.at < b.at {
					return -1
				}
				return 0
			})
			if ordered && !f.sideways {
				n = min(n, 2*longCurve)
			}
			n = n/shapePoints + fewestHovered + gapsIn(s.data)
			curves[s.source]++
		}
		weights[s.source] += n
	}

	for _, s := range f.sources {
		s.dense = max(weights[s], weights[f.sources[s.number]]) > mostShapes // an earlier one flags what is new
		s.hovered = min(max(hoveredInAll/max(curves[s], 1), fewestHovered), mostHovered)
	}
}

// gapsIn counts the breaks in a curve.
func gapsIn(data []datum) (gaps int) {
	for k := 1; k < len(data); k++ {
		if data[k].placed() && !data[k-1].placed() {
			gaps++
		}
	}
	return gaps
}

// thinned keeps, of each run of a long curve's points in one narrow column, the lowest and the highest.
func thinned(pts []vg.Point) []vg.Point {
	if len(pts) <= longCurve {
		return pts
	}
	column := func(at vg.Point) float64 { return math.Floor(float64(at.X) / thinnedWidth) }

	kept := []vg.Point{pts[0]}
	for start := 0; start < len(pts); {
		lowest := start
		highest := start
		end := start
		for ; end < len(pts) && column(pts[end]) == column(pts[start]); end++ {
			if pts[end].Y < pts[lowest].Y {
				lowest = end
			}
			if pts[end].Y > pts[highest].Y {
				highest = end
			}
		}

		kept = append(kept, pts[min(lowest, highest)], pts[max(lowest, highest)])
		if end < len(pts) && math.Abs(column(pts[end])-column(pts[start])) > 1 {
			kept = append(kept, pts[end-1], pts[end]) // a long segment keeps both its ends
		}
		start = end
	}
	return slices.Compact(append(kept, pts[len(pts)-1]))
}
