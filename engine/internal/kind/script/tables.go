package script

import (
	"encoding/csv"
	"strings"

	"reprise/engine/table"
)

// writeTables puts the tables of the field `tables` in the vault.
func (s *step) writeTables() error {
	s.tables = nil
	for _, name := range s.Get("tables").Each() {
		t := s.given.Table(name.Text)
		if t == nil {
			return name.Pos.Errorf("there is no table %q: its experiment did not give it", name.Text)
		}

		file, err := s.given.Vault.Ensure(plainCSV(records(t)))
		if err != nil {
			return err
		}
		file.Path = name.Text + ".csv"
		s.tables = append(s.tables, file)
	}
	return nil
}

func records(t *table.Table) [][]string {
	all := [][]string{t.Columns}
	for _, row := range t.Rows {
		record := make([]string, len(row))
		for i, v := range row {
			record[i] = v.String()
		}
		all = append(all, record)
	}
	return all
}

// plainCSV writes text as it is. A bundle's CSV marks text for spreadsheets, which a script would misread.
func plainCSV(records [][]string) []byte {
	var out strings.Builder
	w := csv.NewWriter(&out)
	for _, record := range records {
		if len(record) == 1 && record[0] == "" { // readers skip an empty line
			w.Flush()
			out.WriteString("\"\"\n")
			continue
		}
		_ = w.Write(record) // a strings.Builder does not fail
	}
	w.Flush()
	return []byte(out.String())
}
