package route

import "strings"

// The pages about people in a list's folder, and their tables as files.
const (
	ListPeople = "people/"
	ListStats  = "stats/"
	PeopleCSV  = ListPeople + "people.csv"
	StatsCSV   = ListStats + "stats.csv"
)

// Person is the folder of the person with this key, or of all whose keys start so.
func Person(key string) string { return All + "/" + ListPeople + "by/" + key + "/" }

// PersonAnchor is a person's place on a page that several share.
func PersonAnchor(key string) string { return "p-" + key }

// PersonPages reports whether a site whose oldest threads have this layout gives each
// person a page. One that cannot spare a file for each message does not.
func (l Layout) PersonPages() bool { return l.HasPermalinks() }

// isUnderCSV reports whether an ID's folders, in lower case, need the name of one of the tables of all lists.
func isUnderCSV(folders string) bool {
	return strings.HasPrefix(folders, PeopleCSV+"/") || strings.HasPrefix(folders, StatsCSV+"/")
}
