package script

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"reprise/internal/base/pathmatch"
	"reprise/internal/base/tree"
)

// warnOfOldCopies finds an input that another script writes. A study that was run by hand leaves such files in
// the project, and a step that reads one would go on giving the old numbers.
func (s *step) warnOfOldCopies() {
	seen := map[*inputSet]bool{}
	for _, r := range s.runs {
		if seen[r.inputs] {
			continue
		}
		seen[r.inputs] = true

		for _, in := range r.inputs.files {
			if writer := s.writerOf(in.Path); writer != "" {
				s.Manifest.Warnf(s.Pos, "%s reads the project's copy of %s, not the one that %s writes; for that, %s",
					s.Name, in.Path, writer, s.howToGet(in.Path, writer))
				return
			}
		}
	}
}

// writerOf returns the name of another script that makes a file, or nothing.
func (s *step) writerOf(file string) string {
	for _, other := range s.Manifest.Get("experiments").Entries() {
		if other.Key != s.Name && namesOutput(other.Value, file) && !namesInput(other.Value, file) {
			return other.Key
		}
	}
	return ""
}

// namesOutput reports whether a script's outputs or results cover a file. Names as wide as . or *.csv do not count.
func namesOutput(entry *tree.Node, file string) bool {
	names := entry.Get("outputs").Texts()
	if results := entry.Get("results"); results != nil {
		names = append(names, cmp.Or(results.Get("file"), results).Text)
	}

	return slices.ContainsFunc(names, func(name string) bool {
		isWide := path.Clean(name) == "." || strings.IndexAny(path.Clean(name), wildcards) == 0
		return !isWide && pathmatch.Covers(name, file)
	})
}

// namesInput reports whether a script lists a file itself, as one does that writes beside its raw data.
func namesInput(entry *tree.Node, file string) bool {
	isOutput := slices.ContainsFunc(entry.Get("outputs").Texts(), func(output string) bool {
		return path.Ext(output) != "" && pathmatch.Covers(output, file) // as a file, not as a folder above it
	})
	for _, item := range entry.Get("inputs").Each() {
		name := cmp.Or(item.Get("file"), item).Text
		if path.Clean(name) == file || !isOutput && pathmatch.Covers(name, file) {
			return true
		}
	}

	isNamed := func(arg string) bool { return slices.Contains(candidates(arg), file) }
	return !isOutput && slices.ContainsFunc(entry.Get("run").Texts(), isNamed)
}

// howToGet says what would put a file of another script at the path at which that script writes it.
func (s *step) howToGet(file, writer string) string {
	advice := fmt.Sprintf("write {step: %s, folder: .} in the needs of %s", writer, s.Name)
	isOutput := func(output string) bool { return pathmatch.Covers(output, file) }
	if !slices.ContainsFunc(s.outputsOf(writer), isOutput) {
		advice = fmt.Sprintf("list it in the outputs of %s, and %s", writer, advice)
	}
	return advice
}
