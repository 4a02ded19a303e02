package settings

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A table is the top level of a TOML file, or a kind of table in it.
type table struct {
	name   string            // "" for the top level
	header string            // the line that starts it, such as "[[list]]"
	keys   map[string]string // what each key's value must be, in words
}

// A schema is the tables that a file may have, the top level first.
type schema []table

var siteSchema = schemaOf(reflect.TypeFor[configFile](), "", "")

// schemaOf reads the keys and tables from the tags of the struct that a table is decoded into.
func schemaOf(t reflect.Type, name, header string) schema {
	keys := map[string]string{}
	s := schema{{name, header, keys}}
	for _, field := range fieldsOf(t) {
		key, kind := field.Tag.Get("toml"), field.Type
		if key == "" || key == "-" || keys[key] != "" {
			continue
		}
		if kind.Kind() == reflect.Pointer {
			kind = kind.Elem()
		}
		header := "[" + key + "]"
		if kind.Kind() == reflect.Slice && kind.Elem().Kind() == reflect.Struct {
			kind, header = kind.Elem(), "["+header+"]"
		}
		switch kind.Kind() {
		case reflect.String:
			keys[key] = `text in straight quotes, like "this"`
			if kind == reflect.TypeFor[Day]() {
				keys[key] = "a year, month and day, like 2003-01-31"
			}
		case reflect.Slice:
			keys[key] = `a list in brackets, like ["one", "two"]`
		case reflect.Int:
			keys[key] = "a whole number without quotes or commas, like 10000"
		case reflect.Bool:
			keys[key] = "true or false"
		case reflect.Map:
			keys[key] = "a table that starts with the line " + header
		case reflect.Struct:
			keys[key] = "a table that starts with the line " + header
			s = append(s, schemaOf(kind, key, header)...)
		default:
			panic("settings: no words for the type of the key " + key)
		}
	}
	return s
}

// fieldsOf returns a struct's own fields, and then those of the structs that it
// embeds. reflect.VisibleFields would drop two that share a name, which the
// decoder tells apart by their tags.
func fieldsOf(t reflect.Type) []reflect.StructField {
	var own, embedded []reflect.StructField
	for field := range t.Fields() {
		if field.Anonymous {
			embedded = append(embedded, fieldsOf(field.Type)...)
		} else {
			own = append(own, field)
		}
	}
	return append(own, embedded...)
}

// find returns the first table that has key.
func (s schema) find(key string) (table, bool) {
	for _, t := range s {
		if _, ok := t.keys[key]; ok {
			return t, true
		}
	}
	return table{}, false
}

// explainUnknown says where a key belongs, or what it is a misspelling of.
func (s schema) explainUnknown(path []string) string {
	key, here := path[0], s[0]
	if i := slices.IndexFunc(s, func(t table) bool { return t.name == key }); i > 0 && len(path) > 1 {
		key, here = path[1], s[i]
	}
	// "lists" is a key of [[repo]], but at the top level it is a slip for [[list]].
	isPlural := here.name == "" && here.keys[strings.TrimSuffix(key, "s")] != ""
	if home, ok := s.find(key); ok && home.name != here.name && !isPlural {
		if home.name == "" {
			return fmt.Sprintf("unknown key %q here; it applies to the whole site, so move it above the first %s", key, here.header)
		}
		return fmt.Sprintf("unknown key %q here; it belongs under a %s line", key, home.header)
	}
	known := slices.Sorted(maps.Keys(here.keys))
	distance := func(s string) int { return levenshtein.ComputeDistance(strings.ToLower(key), s) }
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) > len(nearest)/2 {
		return fmt.Sprintf("unknown key %q; the nearest is %q, and the keys here are %s", key, nearest, strings.Join(known, ", "))
	}
	return fmt.Sprintf("unknown key %q; did you mean %q?", key, nearest)
}

// lineOf finds the line of a key such as "list.0.name" in a valid document.
// For a key inside an inline table it gives the line where that starts.
func lineOf(text []byte, key string) int {
	var parser unstable.Parser
	parser.Reset(text)
	prefix, line := "", 1
	seen := map[string]int{} // how many of each [[table]] have started
	for parser.NextExpression() {
		expression := parser.Expression()
		parts := expression.Key()
		parts.Next()
		name := strings.ToLower(string(parts.Node().Data))
		switch {
		case expression.Kind == unstable.KeyValue:
			if strings.HasPrefix(key+".", prefix+name+".") {
				line = parser.Shape(parts.Node().Raw).Start.Line
			}
		// The decoder takes a lone [list] for a [[list]].
		case expression.Kind == unstable.ArrayTable, strings.HasPrefix(key, name+".0."):
			prefix = name + "." + strconv.Itoa(seen[name]) + "."
			seen[name]++
		default:
			prefix = name + "."
		}
	}
	return line
}
