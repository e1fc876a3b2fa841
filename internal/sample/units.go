package sample

import (
	"regexp"
	"slices"

	"schemaregistry/internal/sample/cell"
)

// unit knows anything in brackets that starts with no digit, and the commonest bare ones.
var unit = regexp.MustCompile(`^(\[[^\d\]][^\]]*\]|\([^\d)][^)]*\)|[$€£¥%‰°]|°[CF]|USD|EUR|GBP|CHF|JPY|` +
	`[kmµ]?g|lbs?|[kcmµn]?m[²³23]?|m?[lL]|[mµn]?s|sec|min|h|km/h|m/s|mph|rpm|ppm|pcs|deg|` +
	`[kM]?Hz|[km]?[VA]|[kM]?Wh?|[hkM]?Pa|m?bar|psi|dB|[kKMG]B)$`)

// unitsRow returns the row under the header if it only gives the units of
// columns of numbers. s has just read the header, and then stands anywhere.
func (v *survey) unitsRow(header int, s *csvScanner) (row surveyRow, found bool) {
	const enoughRows = 20
	rows := v.rows[header+1:]
	if len(rows) < 2 || v.rows[header].values > 0 || rows[0].values > 0 || v.width == 1 {
		return row, false
	}
	cellsOf := func(r surveyRow) [][]byte {
		s.i = r.offset
		_ = s.row() // the survey has read it
		return s.cells
	}

	var columns []int
	for i, text := range cellsOf(rows[0]) {
		if isNull(text) {
			continue
		}
		if !unit.MatchString(Decode(text)) {
			return row, false
		}
		columns = append(columns, i)
	}
	numbers := make([]bool, len(columns))
	for _, r := range rows[1:min(len(rows), enoughRows)] {
		cells := cellsOf(r)
		for n, i := range columns {
			if !r.split() || i >= len(cells) || isNull(cells[i]) {
				continue
			}
			if numbers[n] = isValue(cells[i]); !numbers[n] {
				return row, false
			}
		}
	}
	return rows[0], len(columns) > 0 && !slices.Contains(numbers, false)
}

func isNull(text []byte) bool {
	shape := cell.Read(text).Shape
	return shape == cell.Empty || shape == cell.Marker
}
