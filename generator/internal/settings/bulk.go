package settings

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/textfile"
)

// A Day is a date such as "2003-01-31", or "" for none.
type Day string

// UnmarshalTOML takes a TOML date, or one in quotes.
func (d *Day) UnmarshalTOML(value []byte) error {
	*d = Day(strings.Trim(string(value), `"' `))
	return nil
}

// start returns the day's first moment in UTC.
func (d Day) start() (time.Time, error) { return time.Parse(time.DateOnly, string(d)) }

// checkBulkKeys checks since, until and remove_subjects.
func (o ListOptions) checkBulkKeys(table string) error {
	for i, day := range []Day{o.Since, o.Until} {
		if _, err := day.start(); day != "" && err != nil {
			key := []string{"since", "until"}[i]
			return badSetting(table+key, "%s is %q, which is not a day; write the year, month and day, like %s = 2003-01-31", key, day, key)
		}
	}
	if o.Until != "" && o.Since > o.Until {
		return badSetting(table+"until", "until = %s comes before since = %s, which would leave no mail; the list keeps what lies between them", o.Until, o.Since)
	}
	key := table + "remove_subjects"
	for _, pattern := range o.RemoveSubjects {
		compiled, err := regexp.Compile(pattern)
		switch {
		case err != nil:
			return badSetting(key, "%q in remove_subjects is not a regular expression (%v); put a \\ before a sign that stands for itself, and the whole in 'single quotes'",
				pattern, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		case strings.ContainsFunc(pattern, unicode.IsControl):
			return badSetting(key, "%q in remove_subjects has a control character, which no subject has; put it in 'single quotes', where \\ stays as it is", pattern)
		case compiled.MatchString("") && compiled.MatchString("\x00"):
			return badSetting(key, "%q in remove_subjects matches every subject; take it out, or write '^$' for mail that has none", pattern)
		}
	}
	return nil
}

// bulkRule is for options that have been checked.
func (o ListOptions) bulkRule() redact.BulkRule {
	rule := redact.BulkRule{Subjects: o.RemoveSubjects}
	if start, err := o.Since.start(); err == nil {
		rule.Start = start.Unix()
	}
	if start, err := o.Until.start(); err == nil {
		rule.End = start.AddDate(0, 0, 1).Unix()
	}
	return rule
}

// bulkRules returns the rule of each list, or nil if none has any.
func bulkRules(lists []List) (rules []redact.BulkRule) {
	if slices.ContainsFunc(lists, func(l List) bool { return !l.bulk.IsEmpty() }) {
		for _, l := range lists {
			rules = append(rules, l.bulk)
		}
	}
	return rules
}

// A RemoveFile is the file that remove_file names.
type RemoveFile struct {
	Path string
	// Lines has the number of the first line with each entry.
	Lines map[string]int
}

// A comment starts a line or follows white space, since links and IDs hold # too.
var removalComment = regexp.MustCompile(`(?:^|[\s\pZ])#`)

// readRemoveFile returns the file at path and its distinct entries. path may be empty.
func readRemoveFile(path string) (file RemoveFile, entries []string, err error) {
	if path == "" {
		return file, nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return file, nil, fmt.Errorf("cannot read remove_file: %w; make that file, or mend its path, which starts at the config's folder", err)
	}
	if text, err = textfile.Decode(path, text); err != nil {
		return file, nil, err
	}
	file = RemoveFile{path, map[string]int{}}
	for i, line := range strings.Split(string(text), "\n") {
		line = strings.TrimPrefix(line, "\ufeff") // where files were joined
		if at := removalComment.FindStringIndex(line); at != nil {
			line = line[:at[0]]
		}
		if entry := strings.TrimSpace(line); entry != "" && file.Lines[entry] == 0 {
			entry = strings.Clone(entry)
			entries, file.Lines[entry] = append(entries, entry), i+1
		}
	}
	return file, entries, nil
}
