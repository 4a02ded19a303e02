// Package calendar says in a few lines what an invitation (RFC 5545) is for, and when
// and where that is.
package calendar

import (
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
)

// Limits, which also bound how deeply the library's parser can nest.
const (
	maxSize   = 256 << 10
	maxEvents = 20
)

// Describe returns the events in a calendar as text, or "" if it finds none.
func Describe(calendar string, withDescriptions bool) (text string) {
	if len(calendar) > maxSize {
		return ""
	}
	defer func() { _ = recover() }() // the calendar is still offered as a file
	parsed, err := ics.ParseCalendarWithOptions(strings.NewReader(calendar), ics.WithPropertyParser(ics.SkipPropertyParser))
	if err != nil {
		return ""
	}
	cancelled := false
	for _, p := range parsed.CalendarProperties {
		cancelled = cancelled || p.IANAToken == string(ics.PropertyMethod) && p.Value == string(ics.MethodCancel)
	}
	var texts []string
	events := parsed.Events()
	for _, event := range events[:min(len(events), maxEvents)] {
		texts = append(texts, describeEvent(event, cancelled, withDescriptions))
	}
	return strings.TrimLeft(strings.Join(texts, "\n"), "\n")
}

func describeEvent(event *ics.VEvent, cancelled, withDescription bool) (text string) {
	value := func(name ics.ComponentProperty) string {
		if p := event.GetProperty(name); p != nil {
			return strings.TrimSpace(p.Value)
		}
		return ""
	}
	line := func(label, value string) {
		if value != "" {
			text += label + ": " + strings.Join(strings.Fields(value), " ") + "\n"
		}
	}
	title := "Event"
	if cancelled || value(ics.ComponentPropertyStatus) == string(ics.ObjectStatusCancelled) {
		title = "Cancelled"
	}
	line(title, value(ics.ComponentPropertySummary))
	line("When", period(event.GetProperty(ics.ComponentPropertyDtStart), event.GetProperty(ics.ComponentPropertyDtEnd)))
	line("Repeats", value(ics.ComponentPropertyRrule))
	line("Where", value(ics.ComponentPropertyLocation))
	if description := value(ics.ComponentPropertyDescription); withDescription && description != "" {
		text += "\n" + description + "\n"
	}
	return text
}

const dayLayout, clockLayout = "Mon, 2 Jan 2006", "15:04"

// period gives the times as they were written, with the name of their zone. The
// library's own times need that zone in the machine's database, which has none of
// Outlook's names and differs from one machine to the next.
func period(start, end *ics.IANAProperty) string {
	if start == nil {
		return ""
	}
	from, to := readMoment(start, 0), moment{}
	if end != nil {
		to = readMoment(end, -1) // whole days end at the start of the next
	}
	if to.day == "" || to == from {
		return from.String()
	}
	if to.zone == from.zone {
		if from.zone = ""; to.day == from.day {
			to.day = ""
		}
	}
	return from.String() + " – " + to.String()
}

type moment struct{ day, clock, zone string }

func (m moment) String() string { return strings.TrimSpace(m.day + " " + m.clock + " " + m.zone) }

// readMoment reads a time, or a date to which it adds so many days.
func readMoment(p *ics.IANAProperty, days int) moment {
	value, isUTC := strings.CutSuffix(strings.TrimSpace(p.Value), "Z")
	if t, err := time.Parse("20060102", value); err == nil {
		return moment{day: t.AddDate(0, 0, days).Format(dayLayout)}
	}
	t, err := time.Parse("20060102T150405", value)
	if err != nil {
		return moment{day: p.Value}
	}
	m := moment{day: t.Format(dayLayout), clock: t.Format(clockLayout)}
	if zone := p.ICalParameters[string(ics.ParameterTzid)]; isUTC {
		m.zone = "UTC"
	} else if len(zone) > 0 {
		m.zone = "(" + strings.Join(zone, ",") + ")"
	}
	return m
}
