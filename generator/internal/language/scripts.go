package language

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// emptyCatalogue stands in a script where a build puts its phrases.
const emptyCatalogue = `{ language: "en", phrases: {} }`

// Fill returns a script with its catalogue filled in with the phrases that some scripts name.
func (c *Catalogue) Fill(script []byte, users ...[]byte) []byte {
	phrases := map[string]map[string]string{}
	for phrase, m := range c.messages {
		literals := []string{`"` + strings.ReplaceAll(phrase, `"`, `\"`) + `"`, "'" + phrase + "'", "`" + phrase + "`"}
		if slices.ContainsFunc(users, func(user []byte) bool {
			return slices.ContainsFunc(literals, func(literal string) bool { return bytes.Contains(user, []byte(literal)) })
		}) {
			phrases[phrase] = forms(m)
		}
	}
	filled, _ := json.Marshal(map[string]any{"language": c.Tag, "phrases": phrases}) // strings cannot fail
	return bytes.Replace(script, []byte(emptyCatalogue), filled, 1)
}
