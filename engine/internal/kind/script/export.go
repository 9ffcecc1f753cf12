package script

import (
	"bytes"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"reprise/internal/base/store"
)

const logFile = "reprise.log"

// export copies the files of the runs that are done, laid out as another script would get them, with their logs.
func (s *step) export(dir string) error {
	isSingle := len(matchingAxes(s.Plan)) == 0
	header := append(slices.Clone(s.Script.Axes), "folder")
	index := [][]string{header}
	for k, r := range s.runs {
		if r.Kept == nil {
			continue
		}

		folder := strconv.Itoa(k + 1)
		if isSingle {
			folder = "."
		}
		index = append(index, append(slices.Clip(r.Spellings), folder))
		if err := s.exportRun(r.Kept, filepath.Join(dir, folder)); err != nil {
			return err
		}
	}

	if isSingle {
		return nil
	}
	return store.WriteFile(filepath.Join(dir, indexFile), bytes.NewReader(plainCSV(index)), false)
}

func (s *step) exportRun(kept *store.Run, dir string) error {
	files := slices.Concat(kept.Files, resultsBesideOutputs(kept))
	log := logFile
	for hasFile(files, log) {
		log = "_" + log
	}
	if kept.Log == nil {
		if err := store.WriteFile(filepath.Join(dir, log), strings.NewReader(""), false); err != nil {
			return err
		}
	} else {
		files = append(files, store.File{Path: log, SHA256: kept.Log.SHA256, Size: kept.Log.Size})
	}

	for _, file := range files {
		if err := s.given.Vault.Copy(file, filepath.Join(dir, filepath.FromSlash(file.Path))); err != nil {
			return err
		}
	}
	return nil
}
