package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/redact"
)

// An Edit is one [[edit]] table. generator.Edit documents it.
type Edit struct {
	Message string   `toml:"message"`
	Redact  []string `toml:"redact"`
	Drop    []string `toml:"drop"`
	Parent  *string  `toml:"parent"`
}

func (c Config) checkEdits() error {
	for i, entry := range c.Anonymise {
		if _, ok := redact.ParsePerson(entry); !ok {
			return badSetting("anonymise", `entry %d of anonymise is not one address; write it like "mira@example.org", or like "Mira Okonedo <mira@example.org>"`, i+1)
		}
	}
	for i, edit := range c.Edits {
		if err := edit.check(fmt.Sprintf("edit.%d.", i), i+1); err != nil {
			return err
		}
	}
	return nil
}

func (e Edit) check(table string, number int) error {
	switch wordless := slices.IndexFunc(e.Redact, func(phrase string) bool { return !redact.HasLetters(phrase) }); {
	case strings.TrimSpace(e.Message) == "":
		key := "parent" // any that it has will give the line
		if e.Redact != nil {
			key = "redact"
		} else if e.Drop != nil {
			key = "drop"
		}
		return badSetting(table+key, "[[edit]] %d names no message; give it a line message = \"ID or link\"", number)
	case len(e.Redact)+len(e.Drop) == 0 && e.Parent == nil:
		return badSetting(table+"message", "[[edit]] %d changes nothing; give it redact, drop or parent", number)
	case wordless >= 0:
		return badSetting(table+"redact", "phrase %d of redact has no letter or digit to be found by; give more of it, or take it out", wordless+1)
	default:
		return checkNoBlank(table+"drop", e.Drop)
	}
}

// edits returns the tables as plain values.
func (c Config) edits() (edits []redact.Edit) {
	for _, e := range c.Edits {
		parent := strings.TrimSpace(*cmp.Or(e.Parent, new("")))
		edits = append(edits, redact.Edit{Message: e.Message, Redact: e.Redact, Drop: e.Drop, SetsParent: e.Parent != nil, Parent: parent})
	}
	return edits
}
