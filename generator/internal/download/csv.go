package download

import (
	"bytes"
	"encoding/csv"
	"regexp"
)

// CSV returns a table as RFC 4180 has it. It starts with a byte order mark,
// without which Excel misreads UTF-8. Text from mail must have been through [TextCell].
func CSV(rows [][]string) []byte {
	file := bytes.NewBufferString("\uFEFF")
	w := csv.NewWriter(file)
	w.UseCRLF = true
	_ = w.WriteAll(rows) // a buffer takes all
	return file.Bytes()
}

var (
	// formulaStart also looks after the separators at which a spreadsheet in another locale splits a line.
	formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([\s\p{Z}\p{C}"]*[=+\-@＝＋－＠])`)
	// otherValue is what a spreadsheet would make a number, a date or a truth value.
	otherValue = regexp.MustCompile(`(?i)^[\s\p{Z}]*(?:[\d(.$][\d\s.,:/%e()-]*|true|false)$`)
)

// TextCell returns text as a spreadsheet will keep it: with an apostrophe before
// whatever it would run as a formula, or change into another kind of value.
func TextCell(text string) string {
	if otherValue.MatchString(text) {
		return "'" + text
	}
	return formulaStart.ReplaceAllString(text, "$1'$2")
}
