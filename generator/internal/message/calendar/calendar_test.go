package calendar

import (
	"strings"
	"testing"
)

func TestDescribe(t *testing.T) {
	for event, want := range map[string]string{
		"DTSTART;TZID=\"W. Europe, Time\":20200110T150000\nDTEND;TZID=\"W. Europe, Time\":20200110T160000": "When: Fri, 10 Jan 2020 15:00 – 16:00 (W. Europe, Time)\n",

		"DTSTART:20200110T230000Z\nDTEND:20200111T010000Z":       "When: Fri, 10 Jan 2020 23:00 – Sat, 11 Jan 2020 01:00 UTC\n",
		"DTSTART;VALUE=DATE:20200110\nDTEND;VALUE=DATE:20200111": "When: Fri, 10 Jan 2020\n",
		"DTSTART;VALUE=DATE:20200110\nDTEND;VALUE=DATE:20200112": "When: Fri, 10 Jan 2020 – Sat, 11 Jan 2020\n",
		"DTSTART:soon\nRRULE:FREQ=WEEKLY":                        "When: soon\nRepeats: FREQ=WEEKLY\n",
		"SUMMARY:Call\nSTATUS:CANCELLED":                         "Cancelled: Call\n",
		"LOCATION;LANGUAGE=en:The sh\n ed\\, left":               "Where: The shed, left\n",
		"a broken line\nLOCATION:Shed\nDESCRIPTION:a\\nb":        "Where: Shed\n\na\nb\n",
		strings.Repeat("BEGIN:A\n", maxSize/9):                   "",
	} {
		if got := Describe("BEGIN:VCALENDAR\nBEGIN:VEVENT\n"+event+"\nEND:VEVENT\nEND:VCALENDAR\n", true); got != want {
			t.Errorf("%.80q: got %q, want %q", event, got, want)
		}
	}
}
