package mbox

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	controlA       = "\x01\x01\x01\x01\n"
	notebookHeader = "Date:         Thu, 2 Jan 2020 03:04:05 +0000\nFrom:         Mira <mira@example.org>\nSubject:      Shelves\n\n"
)

var equalsRule = strings.Repeat("=", 73) + "\n"

func article(text string) string { return fmt.Sprintf("#! rnews %d\n%s", len(text), text) }

func TestBatches(t *testing.T) {
	ruled := notebookHeader + equalsRule + "Date: Friday\nSubject: glaze night\n" + equalsRule + "\n" + one
	pasted := header + article(one) + sep + two + ">From here\n"
	long := header + strings.Repeat("A line of a long message.\n", 50_000)
	for name, test := range map[string]struct {
		file string
		want []string
	}{
		"notebook":                  {equalsRule + one + equalsRule + two, []string{one, two}},
		"notebook with drawn rules": {equalsRule + ruled + equalsRule + two, []string{ruled, two}},
		"notebook, first rule lost": {notebookHeader + "One.\n" + equalsRule + two, []string{notebookHeader + "One.\n", two}},
		"notebook under a title":    {"KILN-L LOG2001\n\n" + equalsRule + one + equalsRule + two, []string{one, two}},
		"notebook, long":            {equalsRule + long + equalsRule + long + equalsRule + two, []string{long, long, two}},
		"rnews":                     {article(one) + article(two), []string{one, two}},
		"rnews within an article":   {article(pasted) + article(pasted), []string{pasted, pasted}},
		"rnews counted with CRLF":   {strings.ReplaceAll(article(crlf(pasted))+article(crlf(two)), "\r", ""), []string{pasted, two}},
		"rnews, wrong counts":       {"#! rnews 5\n" + one + "#! rnews 99999\n" + two + article(one), []string{one, two, one}},
		"MMDF":                      {controlA + pasted + controlA + controlA + two + controlA, []string{pasted, two}},
		"MMDF, single delimiters":   {controlA + one + controlA + two, []string{one, two}},
		"MMDF, empty messages":      {controlA + controlA + controlA + one + controlA + controlA + controlA + controlA + two + controlA, []string{one, two}},
		"MMDF, damaged":             {controlA + one + "\x01\x01\x01\x01 \n" + controlA + "??\n" + two + controlA + " \n", []string{one, "??\n" + two}},
		"MMDF with From lines":      {controlA + sep + one + ">From here\n\n" + controlA + controlA + sep + two + controlA, []string{one + "From here\n", two}},
		"mbox with a batch in it":   {sep + header + equalsRule + one + article(two), []string{header + equalsRule + one + article(two)}},
	} {
		for _, file := range []string{test.file, crlf(test.file), "\n" + test.file} {
			if got := messages(t, file); !slices.Equal(got, test.want) {
				t.Errorf("%s: got %.300q, want %.300q", name, got, test.want)
			}
			if kind, _ := Sniff([]byte(file[:min(len(file), Lookahead)])); kind != Mailbox && kind != Headless {
				t.Errorf("%s is of kind %d", name, kind)
			}
		}
	}
	if kind, _ := Sniff([]byte(header + equalsRule + one)); kind != Message {
		t.Errorf("a message with another under a rule is of kind %d", kind)
	}
}

func TestBatchSpans(t *testing.T) {
	for file, want := range map[string][]int{
		"Title\n\n" + equalsRule + one + equalsRule + two:         {1, 3, 10},
		crlf(article(one) + article(two)):                         {1, 8},
		controlA + sep + one + controlA + controlA + two + "\x01": {1, 10},
	} {
		var lines []int
		for _, span := range spans(t, []byte(file), 1<<20) {
			lines = append(lines, span.Line)
		}
		if !slices.Equal(lines, want) {
			t.Errorf("%q: got lines %v, want %v", file, lines, want)
		}
	}
	got := spans(t, []byte(controlA+sep+one+controlA), 1<<20)
	if want := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC); !got[0].Arrival.Equal(want) {
		t.Errorf("arrived %v", got[0].Arrival)
	}
}

func TestLaterHeaders(t *testing.T) {
	const multipart = "Content-Type: multipart/mixed; boundary=cut\n" + header + "--cut\n\n" + one + "--cut--\n"
	for text, want := range map[string][2]int{
		one:                           {0, 0},
		one + two + one:               {2, 6},
		crlf(one + "\f\n" + two):      {1, 7},
		one + "\nArticle 2:\n" + two:  {1, 8},
		one + ">" + gitSep + two:      {0, 0},
		header + two:                  {0, 0},
		one + "\nMessage: 1\n" + two:  {0, 0},
		multipart:                     {0, 0},
		multipart + two:               {1, 15},
		one + notebookHeader + "Hi\n": {0, 0},
		notebookHeader + "Hi\n####\n" + notebookHeader: {1, 6},
		one + "--- Forwarded message ---\n\n" + two:    {0, 0},
	} {
		if count, line := LaterHeaders([]byte(text)); [2]int{count, line} != want {
			t.Errorf("%q: got %d from line %d, want %v", text, count, line, want)
		}
	}
}
