package doc

import (
	"path"
	"strings"
)

// Picture is an image file.
type Picture struct {
	Path   string // within the project, or from a run's folder
	Format string // png, jpeg, gif, webp or svg
	Data   []byte
	// PDF is for a manuscript, if the template names one. The rest is then the picture that stands in for it on a page.
	PDF []byte
}

// PictureFormat returns the format that a file's name stands for, or nothing.
func PictureFormat(name string) string {
	switch ending := strings.ToLower(path.Ext(name)); ending {
	case ".jpg":
		return "jpeg"
	case ".png", ".jpeg", ".gif", ".webp", ".svg":
		return ending[1:]
	}
	return ""
}

// IsPDF reports whether a file's name is that of a PDF.
func IsPDF(name string) bool { return strings.EqualFold(path.Ext(name), ".pdf") }

// StandIns returns the pictures that a page could show in place of a PDF, best first.
func StandIns(pdf string) []string {
	stem := strings.TrimSuffix(pdf, path.Ext(pdf))
	return []string{stem + ".svg", stem + ".png", stem + ".jpg", stem + ".jpeg"}
}
