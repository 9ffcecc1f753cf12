package script

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"reprise/engine/internal/manifest"
	"reprise/internal/base/pathmatch"
	"reprise/internal/base/tree"
)

// paths returns the inputs of all runs, and the files that they write: those that the
// manifest names, and once a run is done, those of its folders and patterns.
func (s *step) paths() (inputs, written map[string]bool) {
	inputs = map[string]bool{}
	written = map[string]bool{}
	seen := map[*inputSet]bool{}
	for _, r := range s.runs {
		if !seen[r.inputs] {
			seen[r.inputs] = true
			for _, in := range r.inputs.files {
				inputs[in.Path] = true
			}
		}

		for _, file := range r.knownWrites() {
			written[file] = true
		}
	}
	return inputs, written
}

func (r *run) knownWrites() []string {
	files := slices.Clone(r.results)
	for _, e := range r.outputs {
		files = append(files, e.path) // that of a folder or a pattern is no file's
	}
	if r.Kept != nil {
		for _, file := range r.Kept.Files {
			files = append(files, file.Path)
		}
	}
	return files
}

// WriterOf returns the first script whose outputs or results, as they are written, cover a file, or nothing.
// That serves for advice about a file that is missing. Names as wide as . or *.csv do not count.
func WriterOf(m *manifest.Manifest, file string) string {
	covers := func(item *tree.Node) bool {
		name := path.Clean(fileOf(item).Text)
		isWide := name == "." || strings.IndexAny(name, wildcards) == 0
		return !isWide && pathmatch.Covers(name, file)
	}

	for _, e := range m.Get("experiments").Entries() {
		if slices.ContainsFunc(slices.Concat(e.Value.Get("outputs").Each(), e.Value.Get("results").Each()), covers) {
			return e.Key
		}
	}
	return ""
}

// HowToGet says what would give one script a file of another, at the path at which that one writes it.
func HowToGet(m *manifest.Manifest, file, writer, reader string) string {
	advice := fmt.Sprintf("write {step: %s, folder: .} in the needs of %s", writer, reader)
	entry := m.Get("experiments").Get(writer)
	covers := func(listed string) bool { return pathmatch.Covers(listed, file) }
	if !slices.ContainsFunc(slices.Concat(entry.Get("outputs").Texts(), resultsNames(entry)), covers) {
		advice = fmt.Sprintf("list it in the outputs of %s, and %s", writer, advice)
	}
	return advice
}

// HowToQuery says what would make a table of a script's file.
func HowToQuery(file, writer string) string {
	return fmt.Sprintf("list it in the results of %s, as in results: [%s], which gives the table %s%s",
		writer, file, writer, suffixOf(stemOf(file)))
}
