// Package language has the words of a site's pages and scripts.
//
// A phrase is named by its English text, and a phrase with plurals by its English
// plural. {1}, {2} and so on stand for its values. A catalogue is a TOML file from
// those names to their translations, and what it lacks is shown in English.
// go-i18n holds the messages and picks their plural forms.
package language

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/nicksnyder/go-i18n/v2/i18n/template"
)

// A Catalogue gives phrases in one language. It is safe for concurrent use.
type Catalogue struct {
	// Tag names the language, as in BCP 47.
	Tag string
	// Sources has the text of each file that it was read from.
	Sources []string

	messages  map[string]*i18n.Message
	localizer *i18n.Localizer
	// go-i18n negotiates the language anew in every call, and each page asks for several plurals.
	plurals sync.Map // counted -> string
}

type counted struct {
	phrase string
	count  int
}

// T returns a phrase as plain text, with its values filled in.
func (c *Catalogue) T(phrase string, values ...any) string { return fill(c.text(phrase), values) }

// N is T for a phrase whose form depends on a count, which is its first value.
func (c *Catalogue) N(one, other string, count int, values ...any) string {
	return fill(c.plural(one, other, count), append([]any{count}, values...))
}

func (c *Catalogue) text(phrase string) string {
	if m := c.messages[phrase]; m != nil {
		return m.Other
	}
	return phrase
}

func (c *Catalogue) plural(one, other string, count int) string {
	if c.messages[other] == nil {
		if count == 1 {
			return one
		}
		return other
	}
	key := counted{other, count}
	if known, ok := c.plurals.Load(key); ok {
		return known.(string)
	}
	// The only error is a form that the message lacks, and "other" is then given.
	text, _ := c.localizer.Localize(&i18n.LocalizeConfig{MessageID: other, PluralCount: count, TemplateParser: template.IdentityParser{}})
	c.plurals.Store(key, text)
	return text
}

// cutValue splits a phrase at its first placeholder. The number is 0 if it has none.
func cutValue(phrase string) (before string, number int, after string) {
	for i := 0; i+2 < len(phrase); i++ {
		if digit := phrase[i+1]; phrase[i] == '{' && '1' <= digit && digit <= '9' && phrase[i+2] == '}' {
			return phrase[:i], int(digit - '0'), phrase[i+3:]
		}
	}
	return phrase, 0, ""
}

func fill(phrase string, values []any) string {
	if len(values) == 0 {
		return phrase
	}
	var filled strings.Builder
	for phrase != "" {
		before, number, after := cutValue(phrase)
		if filled.WriteString(before); 0 < number && number <= len(values) {
			fmt.Fprint(&filled, values[number-1])
		}
		phrase = after
	}
	return filled.String()
}

// Month spells a month with its year.
func (c *Catalogue) Month(year int, month time.Month) string {
	return c.T(month.String()+" {1}", strconv.Itoa(year))
}

// ShortMonth names a month in a calendar.
func (c *Catalogue) ShortMonth(month time.Month) string { return c.T(month.String()[:3]) }
